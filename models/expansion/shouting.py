"""Tell words in capitals for emphasis from acronyms."""

import re

from ..text.repeats import any_number_of
from .languages import Language

_CAPITAL = "A-ZÀ-ÖØ-Þ"
_WORD = re.compile(rf"[{_CAPITAL}]++")
_MORE_WORDS = any_number_of(rf"[ ,'&-]{{1,3}}+[{_CAPITAL}]++(?!\w)")
_RUN = re.compile(rf"(?<!\w)[{_CAPITAL}]{{2,}}+{_MORE_WORDS}(?!\w)")
_VOWELS = re.compile("[AEIOUYÀ-ÆÈ-ÏÒ-ÖØ-Ü]")
_LINE_START = re.compile(r"(?:\A|\n)[\W\d]{0,8}\Z")
_LINE_END = re.compile(r"[ .:!*#]{0,8}(?:\n|\Z)")


def shouted_offsets(text: str, language: Language) -> set[int]:
    """Return where shouted words start. One that is an acronym elsewhere in the text is spared."""
    shouted: list[re.Match[str]] = []
    quiet: set[str] = set()
    for run in _RUN.finditer(text):
        words = list(_WORD.finditer(text, *run.span()))
        if _is_shouted([word.group() for word in words], run, language):
            shouted += words
        else:
            quiet.update(word.group() for word in words)
    return {w.start() for w in shouted if w.group() not in quiet and _VOWELS.search(w.group())}


def _is_shouted(words: list[str], run: re.Match[str], language: Language) -> bool:
    lower = [word.lower() for word in words]
    if any(word in language.headings for word in lower):
        return True
    long_words = sum(
        len(word) > 4 and 4 * len(_VOWELS.findall(word)) >= len(word) for word in words
    )
    stop_words = sum(len(word) > 1 and word in language.stop_words for word in lower)
    if len(words) == 1 and stop_words:
        # Short ones, such as IT, OR and WHO, are as often acronyms.
        return len(words[0]) > 3
    listed = "," in run.group() and not stop_words
    if " " in run.group() and not listed and long_words + stop_words >= 2:
        return True
    text = run.string
    own_line = _LINE_END.match(text, run.end()) and _LINE_START.search(
        text, max(0, run.start() - 9), run.start()
    )
    lone_acronym = len(words) == 1 and (len(words[0]) < 7 or len(text) < 2 * len(words[0]))
    return bool(own_line and (long_words or stop_words) and not (listed or lone_acronym))
