"""Divide a name field into the names and remarks that it holds, by cue words and punctuation."""

import re
from bisect import bisect_left
from collections.abc import Iterator
from typing import Literal, NamedTuple

from ...text.folding import fold
from ...text.legal_forms import legal_form_spans
from .vocabulary import ASIDES, COMMON_WORDS, CUES, PARTICLES, TITLES

PartKind = Literal["name", "alias", "maiden", "party", "other", "remark"]
"""The first name; another name of that party; its other family name; another party; text that
punctuation sets apart, which may be anything; text that names nobody."""

_WORD = re.compile(r"(?:[^\W\d_][./])+[^\W\d_]\b|\w+(?:['’]\w+)*|[&+]")
_MARK = re.compile(
    r"(?P<remark>(?<![\w.+-])[\w.+-]+@[\w-]+\.[\w.-]+|\b(?:https?://|www\.)\S+|\bV\.\s?\d\w*)"
    r"|[][(){}<>（）;；|\n\r\t•*]|(?<=\s)[-–—/]+(?=\s)|[–—]|:(?=\s)|(?<=\w{3})/(?=\w{3})|[,，،]"
)
_MAY_MARK = re.compile(r"[^A-Za-z\d'& ]")
_PLAIN = re.compile(r"[A-Za-z\d'. -]*(?:, ?(?:Ltd|LTD|Inc|INC|LLC)\.?)?")
_IMPERSONAL = (COMMON_WORDS | {word for word in ASIDES if len(word) > 4}) - TITLES
_EDGES = " .,:-/=#"
_OPENING, _COMMAS = tuple("([{（<"), tuple(",，،")


class Part(NamedTuple):
    """A stretch of a field, as code-point offsets."""

    start: int
    end: int
    kind: PartKind


class _Cut(NamedTuple):
    """Text to leave out, and the kind of what follows it."""

    start: int
    end: int
    kind: str


def _words(text: str) -> list[tuple[str, int, int]]:
    if text.isascii():
        return [(w[0].replace(".", ""), *w.span()) for w in _WORD.finditer(text.upper())]
    return [(fold(w[0]).text.replace(".", ""), *w.span()) for w in _WORD.finditer(text)]


def _texts(text: str) -> list[str]:
    if text.isascii() and "." not in text:
        return _WORD.findall(text.upper())
    return [word for word, _, _ in _words(text)]


def _cue_table() -> dict[str, list[tuple[list[str], str]]]:
    """Group the cues by their first word, longest first."""
    table: dict[str, list[tuple[list[str], str]]] = {}
    for kind, cues in CUES.items():
        for cue in str(cues).split(","):
            words = _texts(cue)
            table.setdefault(words[0], []).append((words, kind))
    return {first: sorted(cues, key=lambda cue: -len(cue[0])) for first, cues in table.items()}


_CUES = _cue_table()
FIRST_CUE_WORDS = frozenset(_CUES)


def split_field(text: str, party_type: str | None = None) -> list[Part]:
    """Return the parts of a field in order, or nothing if it is one name and no more."""
    if is_plain(text):
        return []
    cues = list(_cues(text))
    cuts = sorted([*_marks(text, cues, party_type), *cues])
    parts: list[Part] = []
    at, kind = 0, "name"
    for number, cut in enumerate([*cuts, _Cut(len(text), len(text), "other")]):
        if cut.start < at:
            continue
        if cut.kind == "joint":
            following = next((c.start for c in cuts[number + 1 :] if c.start >= cut.end), None)
            if not _are_two(text[at : cut.start], text[cut.end : following], party_type):
                continue
        if part := _trimmed(text, at, cut.start, kind):
            named = any(one.kind != "remark" for one in parts)
            parts.append(part if named or kind != "other" else part._replace(kind="name"))
            kind = "other"
        # A mark does not undo the cue before it, as in `formerly: Halvex`.
        at, kind = cut.end, {"other": kind, "joint": "party"}.get(cut.kind, cut.kind)
    return [] if len(parts) == 1 and parts[0] == _trimmed(text, 0, len(text), "name") else parts


def is_plain(text: str) -> bool:
    """Most names show at a glance that they have neither a cue nor a mark."""
    upper = text.upper()
    if not (text.isascii() and text.replace(" ", "").isalnum()):
        if not _PLAIN.fullmatch(text) or " -" in text:
            return False
        upper = upper.replace("-", " ").replace(",", " ")
    if "." in text:
        may_remark = "V." in text or "www." in text  # A voyage, or a web address.
        if may_remark and any(mark["remark"] for mark in _MARK.finditer(text)):
            return False
        upper = f"{upper.replace('.', ' ')} {upper.replace('.', '')}"
    if FIRST_CUE_WORDS.isdisjoint(words := upper.split()):
        return True
    held = set(words)
    return not any(held.issuperset(cue) for one in FIRST_CUE_WORDS & held for cue, _ in _CUES[one])


def _trimmed(text: str, start: int, end: int, kind: str) -> Part | None:
    piece = text[start:end]
    if not any(map(str.isalnum, piece)):
        return None
    start += len(piece) - len(piece.lstrip(_EDGES))
    end -= len(piece) - len(piece.rstrip(_EDGES.replace(".", "")))
    return Part(start, end, kind)  # pyright: ignore[reportArgumentType]


def _cues(text: str) -> Iterator[_Cut]:
    if FIRST_CUE_WORDS.isdisjoint(texts := _texts(text)):
        return
    words, reached = _words(text), 0
    for at, (word, start, _) in enumerate(words):
        for cue, kind in _CUES.get(word, ()) if at >= reached else ():
            if texts[at : at + len(cue)] != cue:
                continue
            end = words[at + len(cue) - 1][2]
            if kind == "after_place":
                after_place = at > 1 and not is_legal_form(texts[at - 1])
                start, kind = words[at - after_place][1], "remark"
            # Ex Libris, Nata and Tel Aviv are names when nothing stands before them.
            if at or kind == "party" or (kind == "alias" and len(cue) > 1):
                yield _Cut(start, start if kind == "remark" else end, kind)
                reached = at + len(cue)
            break


def _marks(text: str, cues: list[_Cut], party_type: str | None) -> Iterator[_Cut]:
    if not (marks := list(_MARK.finditer(text)) if _MAY_MARK.search(text) else []):
        return
    stops = sorted([*(mark.start() for mark in marks), *(cue.start for cue in cues), len(text)])
    for number, mark in enumerate(marks):
        start, end = mark.span()
        if mark["remark"]:
            yield from (_Cut(start, start, "remark"), _Cut(end, end, "other"))
            continue
        if mark[0] in _COMMAS:
            after = text[end : stops[bisect_left(stops, end)]]
            if is_legal_form(after) or not (number or _ends_name(text[:start], after, party_type)):
                continue
        yield _Cut(start, end, "other")


def is_legal_form(text: str) -> bool:
    """Say whether a text has legal forms and no other word."""
    spans = legal_form_spans(text)
    bounds = [0, *(offset for span in spans for offset in span), len(text)]
    between = "".join(text[a:b] for a, b in zip(bounds[::2], bounds[1::2], strict=True))
    return bool(spans) and not any(map(str.isalnum, between))


def is_bracketed(text: str, part: Part) -> bool:
    """Say whether a bracket opens just before a part."""
    return text[: part.start].rstrip().endswith(_OPENING)


def is_personal(text: str) -> bool:
    """Say whether nothing in a text speaks against its being a person's name."""
    return (
        _IMPERSONAL.isdisjoint(_texts(text))
        and not any(map(str.isdigit, text))
        and not any(start for start, _ in legal_form_spans(text))
    )


def _size(text: str) -> int:
    """Count the words that are neither titles nor particles."""
    return len([word for word in _texts(text) if word not in TITLES and word not in PARTICLES])


def _ends_name(before: str, after: str, party_type: str | None) -> bool:
    """The first comma may just follow a family name, or a word in a list of trades."""
    if _size(before) < 2:  # Tun and Maulana are titles, and also given names.
        return _size(before) == 1 < len(_texts(before)) and not is_personal(after)
    return party_type not in ("person", None) or not is_personal(f"{before} {after}")


def _are_two(before: str, after: str, party_type: str | None) -> bool:
    """Tell `Ilmar and Mirela Dorvan` from `Oil and Gas Institute` and `Ortega y Gasset`."""
    if _size(after) < 2:  # Dorvan, Ilmar and Mirela
        is_family = party_type == "person" or "," in before
        return is_family and _size(before) > 1 == _size(after) and is_personal(f"{before} {after}")
    forms = legal_form_spans(before)
    if forms and forms[-1][0] and not before[forms[-1][1] :].strip(" ."):
        return not is_legal_form(after)
    if not is_personal(before):
        return False
    return party_type == "person" or (is_personal(after) and _size(after) <= 4)
