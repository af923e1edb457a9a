"""The watchlist's part in expansion: its acronyms are senses, and its names are flagged."""

import re
from collections.abc import Collection, Iterable, Iterator
from dataclasses import replace

from cachetools import LRUCache

from ...models.expansion.extractors.aligned.letters import fit
from ...models.expansion.extractors.aligned.shapes import letter_count
from ...models.expansion.languages import shipped_languages
from ...models.expansion.senses import Choices, Example, Sense, SenseKind
from ...models.expansion.short_forms import looks_like_acronym, short_key, singular
from ...models.expansion.spellings import same_long
from ...models.expansion.starter import starter_choices
from ...models.mentions.lookup import Lookup
from ...models.mentions.words import abbreviates, is_ordinary, is_place_or_form, legal_places
from ...models.text.words import join_dotted, split_words
from ...schemas.entities import Entity
from ...schemas.expansions import WatchlistHit
from ...storage.senses import Known

_WITH_ACRONYM = re.compile(r"(.{4,}?) ?\(([^\s()]{2,12})\)")
_MAX_UNALIGNED_LETTERS = 5
_MIN_FIT_PER_LETTER = 0.9
_NAME, _SHORT = "name ", "short "
_KINDS = frozenset[SenseKind](["watchlist"])
_REMEMBERED = 1_000
_UNSAID = frozenset(("THE", "AND", "&"))


def listed_keys(entity: Entity) -> Iterator[str]:
    """Yield the keys by which `Listed` finds an entry."""
    for form in _names(entity) if entity.type in ("organization", None) else ():
        yield _NAME + _name_key(form)
        if _is_short(form):
            yield _SHORT + short_key(form)


class Listed:
    """The organisations of one version of the watchlist, each read when it is asked for."""

    def __init__(self, lookup: Lookup) -> None:
        self._lookup = lookup
        self._senses = LRUCache[str, list[Sense]](_REMEMBERED)
        self._merged: dict[str, tuple[Known | None, Choices]] = {}

    def hits(self, long: str) -> list[WatchlistHit]:
        """Return the organisations listed under this name, whatever its case or legal form."""
        key = _name_key(long)
        if not key or not self._lookup.count(_NAME + key):
            return []
        if is_place_or_form(long) or _is_common_noun(long):
            return []
        return [
            WatchlistHit(list=entity.list, entity_id=entity.id, name=names[0])
            for entity in self._lookup.entries(_NAME + key)
            if (names := [name for form, name in _names(entity).items() if _name_key(form) == key])
        ]

    def _senses_of(self, key: str) -> list[Sense]:
        if key not in self._senses:
            senses: list[Sense] = []
            for names in map(_names, self._lookup.entries(_SHORT + key)):
                for short, long in _acronyms(names, key):
                    if not any(same_long(long, sense.long) for sense in senses):
                        examples = (Example("; ".join(names)[:1_000]),)
                        senses.append(
                            Sense(long, 1, examples, frozenset([singular(short)]), _KINDS)
                        )
            self._senses[key] = senses
        return self._senses[key]

    def choices(self, key: str, known: Known | None) -> Choices | None:
        """Add the list's senses of a short form to the index's."""
        if not (self._lookup.count(_SHORT + key) and (senses := self._senses_of(key))):
            return known.choices if known and known.choices.senses else None
        if key not in self._merged or self._merged[key][0] is not known:
            if len(self._merged) > _REMEMBERED:
                self._merged.clear()
            self._merged[key] = known, _merge(senses, known)
        return self._merged[key][1] if self._merged[key][1].senses else None


def _merge(listed: Iterable[Sense], known: Known | None) -> Choices:
    senses = list(known.choices.senses) if known else []
    for new in listed:
        twins = [at for at, sense in enumerate(senses) if same_long(sense.long, new.long)]
        if twins:
            old = senses[twins[0]]
            # A near spelling from a document must not cost the sense its hit.
            long = old.long if _name_key(old.long) == _name_key(new.long) else new.long
            senses[twins[0]] = replace(
                old, long=long, shorts=old.shorts | new.shorts, kinds=old.kinds | new.kinds
            )
        elif not (known and any(same_long(new.long, long) for long in known.removed)):
            senses.append(new)
    return Choices(tuple(senses))


def _names(entity: Entity) -> dict[str, str]:
    """Return the listed name for each form. `Norvale River Bank (NRB)` gives two."""
    names: dict[str, str] = {}
    for name in (entity.name, *entity.aliases, *entity.weak_aliases):
        both = _WITH_ACRONYM.fullmatch(name) if name.endswith(")") else None
        for form in both.groups() if both and abbreviates(both[2], both[1]) else (name,):
            names.setdefault(form, name)
    return names


def _acronyms(names: Collection[str], key: str) -> Iterator[tuple[str, str]]:
    """Pair each acronym with this key among an organisation's names with its long name."""
    for short in names:
        if _is_short(short) and short_key(short) == key and not is_place_or_form(short):
            long = long_name(short, names)
            if long and not _has_other_meaning(short, names):
                yield short, long


def long_name(short: str, names: Iterable[str]) -> str | None:
    """Return the one of an entry's names that its acronym fits best."""
    longs = [name for name in names if " " in name.strip()][:30]
    others = [long for long in longs if short not in long.replace(",", " ").split()]
    if not others:
        return None
    # Lists write everything in capitals, which would pass for marked letters.
    english = shipped_languages().guess("")
    fits = [fit(short, long.title(), english)[0] for long in others]
    if max(fits) >= _MIN_FIT_PER_LETTER * letter_count(short):
        return others[fits.index(max(fits))]
    return others[0] if letter_count(short) <= _MAX_UNALIGNED_LETTERS else None


def _is_short(name: str) -> bool:
    return len(name) <= 12 and " " not in name and looks_like_acronym(name)


def _has_other_meaning(short: str, names: Iterable[str]) -> bool:
    """`ETA` and `STAR` mean a listed party only in a text that names it."""
    if common := starter_choices(short_key(short)):
        return {_name_key(sense.long) for sense in common.senses}.isdisjoint(map(_name_key, names))
    return is_ordinary(short)


def _is_common_noun(long: str) -> bool:
    return " " not in long and is_ordinary(long)


def _name_key(name: str) -> str:
    words = [word for word, _, _ in join_dotted(name, split_words(name))]
    legal = legal_places(words)
    kept = [word for at, word in enumerate(words) if at not in legal and word not in _UNSAID]
    # One word alone may be any word: "Vector" is not "Vector LLC".
    if len(kept) == 1 and legal:
        kept.append("+")
    return " ".join(word.removesuffix("S").replace("Z", "S") for word in kept)
