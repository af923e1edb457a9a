"""The rules of MadDog (Veyseh et al., 2021), written from their description."""

import re
from collections.abc import Iterator

from ..languages import Language
from ..passage import Span
from ..short_forms import singular
from .base import Definition, Extractor
from .schwartz_hearst import bracket_candidates, match_backwards

_WORD = re.compile(r"[^\W_]+")
_TOKEN = re.compile(r"(?<![\w&-])[\w&-]{2,10}+(?![\w&-])")
_CLAUSE = re.compile(r"[^.;,()\n]{1,160}")
_CLAUSE_BACKWARDS = re.compile(r"[^.;()\n]{1,160}")


class MadDog(Extractor):
    """Mostly-capital short forms, matched by initials, then by letters, then by templates."""

    def extract(self, text: str, language: Language) -> list[Definition]:
        found: dict[str, Definition] = {}
        for short, window in bracket_candidates(text):
            if _is_acronym(text[slice(*short)]):
                initials = _by_initials(text, short, window, language, backwards=True)
                if long := initials or _by_letters(text, short, window, language):
                    definition = Definition(short, long, 0.97 if initials else 0.85)
                    found.setdefault(text[slice(*short)], definition)
        for definition in _by_templates(text, language):
            found.setdefault(text[slice(*definition.short)], definition)
        return list(found.values())


def _is_acronym(short: str) -> bool:
    return 2 <= len(short) <= 10 and sum(map(str.isupper, short)) > 0.6 * len(short)


def _by_initials(
    text: str, short: Span, window: Span, language: Language, *, backwards: bool
) -> Span | None:
    """Match the capitals with the initials of the words at one end, passing over small words."""
    capitals = [letter.lower() for letter in singular(text[slice(*short)]) if letter.isupper()]
    words = list(_WORD.finditer(text, *window))
    if backwards:
        words.reverse()
    else:
        capitals.reverse()
    used: list[re.Match[str]] = []
    for word in words:
        small = word.group().lower() in language.small_words
        # The outermost letter needs a real word: "Arms and Trade Office", not "and Trade Office".
        outermost = len(capitals) == 1 or not used
        if word.group()[0].lower() == capitals[-1] and not (small and outermost):
            used.append(word)
            capitals.pop()
        elif not small or (backwards and not used):
            return None
        if not capitals:
            return min(word.start() for word in used), max(word.end() for word in used)
    return None


def _by_letters(text: str, short: Span, window: Span, language: Language) -> Span | None:
    """Schwartz and Hearst's match, bounded: it must start with a real word and use the last."""
    long = match_backwards(text, short, window)
    words = _WORD.findall(text[slice(*long)].lower()) if long else []
    letters = set(text[slice(*short)].lower())
    if not words or words[0] in language.stop_words or letters.isdisjoint(words[-1]):
        return None
    return long


def _by_templates(text: str, language: Language) -> Iterator[Definition]:
    """`SHORT stands for long`, `SHORT: long`, `SHORT = long`, and `long, or SHORT`."""
    cues = "|".join(map(re.escape, sorted(language.long_cues, key=len, reverse=True))) or "(?!)"
    link = re.compile(rf" ?[:=,-] ?| (?:{cues}) | ")
    for token in _TOKEN.finditer(text):
        if not _is_acronym(token.group()):
            continue
        long, short = None, token.span()
        joint = link.match(text, token.end())
        if clause := joint and _CLAUSE.match(text, joint.end()):
            long = _by_initials(text, short, clause.span(), language, backwards=False)
        before = text[max(0, token.start() - 160) : token.start()].rstrip(" ,")
        for conjunction in language.conjunctions & language.short_cues:
            before = before.removesuffix(f" {conjunction}")
        if not long and (clause := _CLAUSE_BACKWARDS.match(before[::-1])):
            end = max(0, token.start() - 160) + len(before)
            long = _by_initials(text, short, (end - clause.end(), end), language, backwards=True)
        if long:
            yield Definition(short, long, 0.7)
