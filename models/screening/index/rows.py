"""Read entries into rows. Each row depends on its own entry alone, so it can be used again."""

from collections.abc import Sequence

import numpy as np

from ....schemas.entities import Entity
from ...alignment.clsl import Clsl
from ..acronyms.forms import HAS_ACRONYMS, is_long_form, long_text, pack_short, short_forms
from ..acronyms.likelihood import read_long_forms
from ..parsing.customers import country_bits
from ..parsing.keys import Keys
from ..parsing.layout import LISTED, SHORT, WORD, Arrays, Records
from ..parsing.listed import pack_details, read_listed
from ..parsing.names import Name
from ..parsing.weights import ACRONYMS
from ..signals.family_names import listed_keys
from ..signals.identifiers import number_keys
from ..signals.summaries import summarise_entries
from ..words.index import index_names
from ..words.matcher import workspace
from ..words.rarity import lay_out
from ..words.runs import index_runs

KEYED_BY_NAME = ("exact", "dated", "phrases", "runs")
KEYED_BY_ENTRY = ("numbers", "countries")
"""These tables' rows have a `key`, and a name or an entry as their `owner`."""
STRETCHES = ("words", "details", "logits")
"""Each name has a stretch of these, given by the array of the same name and `_bounds`."""


def bounds_of(sizes: Sequence[int] | Records) -> Records:
    """Return where stretches of these sizes start, and where the last ends."""
    return np.append(0, np.cumsum(sizes, dtype=np.int64))


def read_rows(
    entities: Sequence[Entity], clsl: Clsl, *, weak_aliases: bool, scored: bool
) -> Arrays:
    """Parse every name. With `scored`, CLSL reads the long forms now and not as they are met."""
    read = [
        (at, name, weak)
        for at, entity in enumerate(entities)
        for name, weak in read_listed(entity, weak_aliases)
    ]
    names, owners = [name for _, name, _ in read], np.array([at for at, _, _ in read], np.int32)
    table, rows = lay_out(names), np.zeros(len(read), LISTED)
    rows["signature"], phrases = index_names(table, workspace())
    rows["family"], rows["size"], rows["entry"] = table.names["family"], table.names["size"], owners
    rows["is_person"] = [name.is_person for name in names]
    rows["is_distinct"] = [not (weak or name.hollow) for _, name, weak in read]
    rows["is_primary"] = np.diff(owners, prepend=-1) > 0
    organizations = [entity.type in HAS_ACRONYMS for entity in entities]
    with_acronyms = {
        number: (name, country_bits(entities[at].countries))
        for number, (at, name, _) in enumerate(read)
        if organizations[at] and not name.is_rendered
    }
    longs = {at: long_text(name) for at, (name, _) in with_acronyms.items() if is_long_form(name)}
    rows["is_long"][list(longs)] = True
    details = [pack_details(name, weak) for _, name, weak in read]
    countries = (
        set(one.countries) if own else () for one, own in zip(entities, organizations, strict=True)
    )
    return {
        "entries": summarise_entries(entities),
        "names": rows,
        **_words(names),
        "details": np.frombuffer(bytearray().join(details), np.uint8),
        "details_bounds": bounds_of(list(map(len, details))),
        **_logits(longs if scored else {}, len(names), clsl),
        "shorts": _shorts(with_acronyms, clsl),
        "exact": Keys.of([name.keys for name in names]).rows(),
        "dated": Keys.of([() if w else listed_keys(n, entities[at]) for at, n, w in read]).rows(),
        "phrases": phrases,
        "runs": index_runs(table, rows["is_distinct"]),
        "numbers": Keys.of(list(map(number_keys, entities))).rows(),
        "countries": Keys.of(list(map(list, countries))).rows(),
    }


def _words(names: Sequence[Name]) -> Arrays:
    numbers: dict[bytes, int] = {}
    words = [numbers.setdefault(w.packed, len(numbers)) for name in names for w in name.words]
    return {
        "vocabulary": np.frombuffer(bytearray().join(numbers), WORD),
        "words": np.array(words, np.int32),
        "words_bounds": bounds_of([len(name.words) for name in names]),
    }


def _logits(longs: dict[int, str], names: int, clsl: Clsl) -> Arrays:
    sizes = np.zeros(names, np.int64)
    logits, sizes[list(longs)] = read_long_forms(clsl, list(longs.values()))
    return {"logits": logits, "logits_bounds": bounds_of(sizes)}


def _shorts(names: dict[int, tuple[Name, int]], clsl: Clsl) -> Records:
    forms = [(at, form, bits) for at, (name, bits) in names.items() for form in short_forms(name)]
    packed = [pack_short(form, bits, clsl) for _, form, bits in forms]
    shorts = np.frombuffer(bytearray().join(packed), SHORT)
    shorts["owner"] = [at for at, _, _ in forms]
    shorts["odds"] += ACRONYMS.listed_short
    return shorts
