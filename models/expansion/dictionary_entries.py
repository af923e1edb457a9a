"""Find the acronyms in a dictionary's entry, as FOLDOC, V.E.R.A. and WordNet lay theirs out."""

import re
from collections.abc import Iterator

from .extractors.aligned.letters import fit
from .extractors.aligned.shapes import letter_count
from .languages import shipped_languages
from .short_forms import looks_like_acronym

_BODY = re.compile(r"\n[ \t\n]")
_NUMBERED = re.compile(r"\n[ \t]{1,12}(?:[a-z]{1,3} )?\d{1,2}[.:] ")
_SYNONYMS = re.compile(r"\[syn: ([^\[\]]*)\]")
_LINKED = re.compile(r"\{([^{}]*)\}")
_IN_PASSING = re.compile(r"\{([^{}]{4,150})\}s?\s{1,8}\(\{?([^\s(){}]{2,12})\}?\)")
_PREAMBLE = re.compile(r"(?:\d\. |\(Or [^()]{1,40}\) |<[^<>]{0,80}> ?|/[^/]{1,40}/,? ?(?:or )?)*")
_BRACKETED = re.compile(r"\(([^()]{3,150})\)")
_QUOTED = re.compile(r"[\"{]([^\"{}]{3,150})[\"}]")
_CLAUSE = re.compile(r"(?:An? |The )?(.{3,150}?)(?:[.;]? \(|[.;](?: |\Z)| / |, \"|\Z)")
_OPTIONAL = re.compile(r" ?\[[^\[\]]*\]")
_NOISE = str.maketrans("", "", '{}[]"?')
_EXAMPLE_CHARS = 600
_MOST_NAMES = 24
_MIN_FIT_PER_LETTER = 0.6


def senses_in_entry(entry: str) -> Iterator[tuple[str, str, str]]:
    """Yield a short form, its long form and an example text.

    The long form is the headword, synonym or opening phrase that the letters fit best.
    An entry may also define another term in passing, as `{long form} (SHORT)`.
    """
    for used in _IN_PASSING.finditer(entry):
        long = " ".join(used[1].split())
        if _is_short(used[2]) and _best(used[2], [long], []):
            around = entry[max(0, used.start() - _EXAMPLE_CHARS // 2) :][:_EXAMPLE_CHARS]
            yield used[2], long, " ".join(around.translate(_NOISE).split())
    head, *rest = _BODY.split(entry.replace("\r\n", "\n").strip("\n"), maxsplit=1)
    headwords = [line.strip() for line in head.split("\n")][:_MOST_NAMES]
    # WordNet files `EU`, `Eu` and `eu` under whichever came first, and lists the rest as synonyms.
    if not rest or not any(
        _is_short(word) or (len(word) < 5 and word.isalpha()) for word in headwords
    ):
        return
    filed = {word.lower() for word in headwords}
    for part in _NUMBERED.split("\n " + rest[0]):
        text = " ".join(part.split())
        synonyms = _SYNONYMS.search(text)
        names = _LINKED.findall(synonyms[1])[:_MOST_NAMES] if synonyms else headwords
        opening = text[preamble.end() :] if (preamble := _PREAMBLE.match(text)) else text
        phrases = [] if synonyms else _opening_phrases(opening[:300])
        for short in filter(_is_short, names):
            if text and short.lower() in filed and (long := _best(short, names, phrases)):
                yield short, long, f"{long}. {text.translate(_NOISE)[:_EXAMPLE_CHARS]}"


def cross_references(entry: str) -> list[str]:
    """Return the terms that an entry points to. Their number says how well known a term is."""
    return [" ".join(term.lower().split()) for term in _LINKED.findall(entry)]


def _is_short(word: str) -> bool:
    terse = 2 * sum(map(str.islower, word)) <= len(word) + 1
    return len(word) <= 12 and " " not in word and looks_like_acronym(word) and terse


def _opening_phrases(text: str) -> list[str]:
    phrases: list[str] = _BRACKETED.findall(text)[:2] + _QUOTED.findall(text)[:2]
    # Square brackets hold optional words.
    readings = (_OPTIONAL.sub("", text).strip(), text)
    phrases[:0] = [
        clause[1] for form in readings if (clause := _CLAUSE.match(form.translate(_NOISE)))
    ]
    cleaned = [phrase.translate(_NOISE).strip(" .,") for phrase in phrases]
    return cleaned + [phrase.partition(", ")[0] for phrase in cleaned if ", " in phrase]


def _best(short: str, names: list[str], phrases: list[str]) -> str | None:
    english = shipped_languages().guess("")
    letters = letter_count(short)
    best, least = None, _MIN_FIT_PER_LETTER * letters
    # A dictionary lists the usual name first, so a later one must fit clearly better.
    for long in [*names, *phrases]:
        if (
            len(short) + 1 < len(long) <= 150
            and not _is_short(long)
            and short not in long.split()[1:]
            and long.partition(" ")[0] != short * (long.count(" ") < 2)
        ):
            score = fit(short, long, english)[0]
            if score > least:
                best, least = long, score + 0.5
    return best
