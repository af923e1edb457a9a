"""Read objects from JSON Lines, a JSON array, or indented objects one after another."""

import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any, cast

import orjson

from ...models.text.repeats import any_number_of
from ...schemas import limits
from .encodings import UNDECODED, has_undecoded_bytes
from .rows import Refusal, Row
from .source import MAX_ROW_CHARS, Source, open_source

_TOKEN = re.compile('"' + any_number_of(r'[^"\\\r\n]++|\\.') + r'"?|[\[\]{},]|[^\s"\[\]{},]++')
_STRING = re.compile('"' + any_number_of(r'[^"\\]++|\\.') + '"?')
_BRACKET = re.compile(r"[\[\]{}]")
_ARRAY_START = re.compile(r'\[\s*(?:[\[\]{"\d]|null|$)')
_JSON_LINE = re.compile(r'[\s\[{]*+"[^"]*+"\s*+:')
_OPENING_LINE = re.compile(r"^[ \t]*[\[{]", re.MULTILINE)
_ENVELOPE_KEYS = ("customers", "records", "data", "rows", "items", "results", "documents")
_ROW_KEYS = ("id", "name", "text", "html")
_CHUNK_CHARS = 1024**2


def read_json_rows(path: str | Path, *, encoding: str | None = None) -> Iterator[Row | Refusal]:
    """Yield each object of a file, or the reason why a line holds none."""
    with open_source(path, encoding=encoding) as source:
        yield from json_rows(source)


def holds_json(source: Source) -> bool:
    """Say whether a file is JSON, even if its first line is broken."""
    if source.is_workbook:
        return False
    if source.head.startswith("{") or _ARRAY_START.match(source.head):
        return True
    lines = [line for line in source.head.splitlines()[:20] if line.strip()]
    return sum(map(bool, map(_JSON_LINE.match, lines))) * 2 >= max(len(lines), 1)


def json_rows(source: Source) -> Iterator[Row | Refusal]:
    """Yield the objects of an open file."""
    for line, text in json_texts(source):
        yield from rows_in(source, line, text)


def json_texts(source: Source) -> Iterator[tuple[int, str]]:
    """Yield the text of each value, and the line on which it starts."""
    return enumerate(source.lines(), 1) if _one_per_line(source.head) else _values(source)


def rows_in(source: Source, line: int, text: str) -> list[Row | Refusal]:
    """Parse one of `json_texts`."""
    if not text.strip(" \t\r\n\x1a"):
        return []
    try:
        value = _parse(text)
    except ValueError as error:
        return [Refusal(line, str(error))]
    return [
        Row(line, cast("dict[str, Any]", item))
        if isinstance(item, dict)
        else Refusal(line, "is not a JSON object")
        for item in _unwrapped(source, line, value)
    ]


def _one_per_line(head: str) -> bool:
    head = head.replace("\r", "\n")
    opening = _OPENING_LINE.search(head)
    first, _, rest = head[opening.start() if opening else 0 :].partition("\n")
    first, rest = first.strip(), rest.lstrip("\n")
    if first.startswith("["):
        return _depths(first)[1] == 0 and rest.startswith("{")
    if first.startswith("{") and _depths(first)[1] > 0:
        opens_envelope = first.replace(" ", "").endswith(tuple(f'"{k}":[' for k in _ENVELOPE_KEYS))
        # With no second line in sight, the first is only a long one.
        return not rest or (rest.startswith("{") and not opens_envelope)
    return True


def _depths(text: str) -> tuple[int, int]:
    """Return how deep the brackets go, and how many stay open."""
    depth = deepest = 0
    for bracket in _BRACKET.finditer(_STRING.sub("", text)):
        depth += 1 if bracket[0] in "[{" else -1
        deepest = max(deepest, depth)
    return deepest, depth


def _parse(text: str) -> object:
    brackets = text.count("[") + text.count("{")
    # The row's own braces are not counted, so that the limit is the same as for `metadata`.
    if brackets > limits.MAX_NESTING and _depths(text)[0] > limits.MAX_NESTING + 1:
        raise ValueError(f"nests deeper than the limit of {limits.MAX_NESTING} levels")
    try:
        return orjson.loads(text)
    except orjson.JSONDecodeError as error:
        if has_undecoded_bytes(text):
            raise ValueError(UNDECODED) from None
        try:
            # Data-frame libraries write NaN for an empty cell.
            value = json.loads(text.rstrip().removesuffix(","), parse_constant=lambda _: None)
            orjson.dumps(value)
        except (ValueError, TypeError):
            raise ValueError(f"is not valid JSON: {error.msg}, at column {error.colno}") from None
        return value


def _unwrapped(source: Source, line: int, value: object) -> list[object]:
    """Open an envelope such as `{"customers": […]}`. One with an id or a name is a row itself."""
    if not isinstance(value, dict):
        return [value]
    fields = cast("dict[str, Any]", value)
    if fields.keys().isdisjoint(_ENVELOPE_KEYS):
        return [fields]
    keys = [key for key in _ENVELOPE_KEYS if isinstance(fields.get(key), list)]
    if keys and fields.keys().isdisjoint(_ROW_KEYS):
        return [item for key in keys for item in fields[key]]
    for key in keys:
        if any(isinstance(item, dict) for item in fields[key]):
            source.notify_once(
                f"an object with an id, name or text is one row, so its `{key}` are NOT read", line
            )
    return [fields]


def _tokens(source: Source) -> Iterator[tuple[int, str]]:
    """Yield tokens and their lines. A whole array may stand on one line, so read by size."""
    text = source.text("surrogateescape")
    line, pending = 1, ""
    while True:
        try:
            chunk = text.read(_CHUNK_CHARS)
        except UnicodeError:
            raise source.error(f"it is truncated or damaged: not valid {source.encoding}") from None
        buffer, done = pending + chunk, 0
        for token in _TOKEN.finditer(buffer):
            if chunk and token.end() >= len(buffer) - 1:
                break
            if token.start() > done:
                gap = buffer[done : token.start()]
                line += gap.count("\n") or gap.count("\r")
            done = token.end()
            yield line, token[0]
        pending = buffer[done:]
        if not chunk:
            return
        if len(pending) > MAX_ROW_CHARS:
            raise source.error(f"line {line} is over the limit of {MAX_ROW_CHARS} characters")


def _values(source: Source) -> Iterator[tuple[int, str]]:
    """Yield the text of each top-level value, or of each item of a top-level array."""
    in_array, depth, start, size = False, 0, 1, 0
    parts: list[str] = []
    for line, token in _tokens(source):
        if depth == 0:
            if token == ("]" if in_array else "["):
                in_array = not in_array
                continue
            if token in (",", "\x1a", "\ufeff"):
                continue
            start, size = line, 0
        parts.append(token)
        size += len(token)
        if size > MAX_ROW_CHARS:
            raise source.error(f"line {start} is over the limit of {MAX_ROW_CHARS} characters")
        if token in "[{":
            depth += 1
        elif token in "]}":
            depth = max(depth - 1, 0)
        if depth == 0:
            yield start, " ".join(parts)
            parts.clear()
    if depth or in_array:
        raise source.error(
            f"the JSON is truncated or a bracket is missing: nothing after line {start} was read"
        )
