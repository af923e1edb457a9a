"""The one script through which Redis is written to, and which notices what it has lost."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import chain
from typing import NamedTuple

from .base import FORMAT_VERSION, RECORD_TABLES, SORTED_TABLES, Changes

# KEYS: the format, the state, then the tables: those of records, the sorted ones, the rest.
# ARGV: our format, the count of writes that we know of, the numbers of tables of records, of sorted
# tables and of expected slots, then for each slot its table's place in KEYS (negative if absent),
# field and value. A sorted table's keys come as the lines of one field, which is faster to send.
# The state counts the writes of records, and names the tables of records that hold anything.
_BODY = """
local format = tonumber(redis.call('GET', KEYS[1])) or 0
if format > tonumber(ARGV[1]) then return {format, 0, 0, 0} end
local state, last_watched = KEYS[2], 2 + tonumber(ARGV[3])
local held = redis.call('HMGET', state, 'lost', 'writes', unpack(KEYS, 3, last_watched))
local lost, writes = held[1] and 1 or 0, tonumber(held[2]) or 0
if writes < tonumber(ARGV[2]) then lost = 1 end
for i = 3, last_watched do
    if held[i] and redis.call('EXISTS', KEYS[i]) == 0 then lost = 1 end
end
if lost == 1 and not held[1] then redis.call('HSET', state, 'lost', 1) end

local last_sorted = last_watched + tonumber(ARGV[4])
local first_change, touched = 6 + 3 * tonumber(ARGV[5]), {}
for i = 6, #ARGV, 3 do
    local place = tonumber(ARGV[i])
    local key, value = KEYS[math.abs(place)], place > 0 and ARGV[i + 2]
    if i < first_change then
        if redis.call('HGET', key, ARGV[i + 1]) ~= value then return {format, 0, lost, 0} end
    elseif math.abs(place) > last_watched and math.abs(place) <= last_sorted then
        local members, count = {}, 0
        for line in string.gmatch(ARGV[i + 1], '[^\\n]+') do
            if value then count = count + 1; members[count] = '0' end
            count = count + 1; members[count] = line
        end
        for at = 1, count, 1000 do
            local last = math.min(at + 999, count)
            redis.call(value and 'ZADD' or 'ZREM', key, unpack(members, at, last))
        end
    else
        if value then redis.call('HSET', key, ARGV[i + 1], value)
        else redis.call('HDEL', key, ARGV[i + 1]) end
        if math.abs(place) <= last_watched then touched[key] = true end
    end
end
for key in pairs(touched) do
    if redis.call('EXISTS', key) == 1 then redis.call('HSET', state, key, 1)
    else redis.call('HDEL', state, key) end
end
if first_change <= #ARGV and format < tonumber(ARGV[1]) then redis.call('SET', KEYS[1], ARGV[1]) end
return {format, 1, lost, next(touched) and redis.call('HINCRBY', state, 'writes', 1) or 0}
"""
WRITE = f"#!lua{_BODY}"
"""Its first line makes a full Redis refuse it before it starts, rather than half-way."""
WRITE_WHEN_FULL = f"#!lua flags=allow-oom{_BODY}"
_PLACES = {table: place for place, table in enumerate((*RECORD_TABLES, *SORTED_TABLES), 3)}


class Answer(NamedTuple):
    """What the script returns. A later release may raise the format while this process runs."""

    format: int
    applied: int
    lost: int
    writes: int
    """The number of this write, or 0 if it changed no record."""


def script_arguments(
    changes: Changes, expected: Changes, known_writes: int
) -> tuple[Sequence[str], Sequence[int | str | bytes]]:
    """Return the tables for KEYS, and ARGV."""
    places = _PLACES.copy()
    sizes = map(len, (RECORD_TABLES, SORTED_TABLES, expected))
    arguments: list[int | str | bytes] = [FORMAT_VERSION, known_writes, *sizes]
    added: dict[str, list[str]] = defaultdict(list)
    removed: dict[str, list[str]] = defaultdict(list)
    for (table, key), value in chain(expected.items(), changes.items()):
        if table in SORTED_TABLES:
            (removed if value is None else added)[table].append(key)
        else:
            place = places.get(table) or places.setdefault(table, len(places) + 3)
            arguments += (-place, key, b"") if value is None else (place, key, value)
    for sign, lines in ((1, added), (-1, removed)):
        for table, keys in lines.items():
            arguments += (sign * places[table], "\n".join(keys), b"")
    return list(places), arguments
