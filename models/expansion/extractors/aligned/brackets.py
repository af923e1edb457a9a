"""Definitions with a bracket. Each proposes a short form and where to look for the long.

Priors are log odds that such a pattern round such a short form is a definition, letters aside.
"""

import re
from itertools import islice

from ...datelines import dateline_at
from ...languages import Language
from ...passage import Span
from .cues import QUOTES, cues_of
from .labels import is_label
from .proposals import MAY_BE_NAME, MAY_FILL, MUST_BE_NAME, RANKED, REACH, Proposal
from .ranker import LANGUAGE
from .respectively import respectively
from .shapes import is_wordlike, shape_prior
from .trimming import backwards, bare, trim
from .wordy import CITED, among_words, with_shared_noun

_GLUED = -1.5  # No space before the bracket, as in "poly(A)".
_LATER_ITEM = -1.5
_AFTER_ITEM = 0.5
_CROWDED = -0.5
_QUOTED = 0.5
_AGENCY = -3.6
_DOTTED = 1.5  # "p.a." is no word, so its bracket is seldom an aside.
_CITED_AUTHOR = -1.5
_SHORT_FIRST = -4.0
_DESCRIBED = (0.0, -0.8)  # A base, and a cost for each letter.
_WORDY = -1.5
_HOPELESS = -7.0
_LONGEST_SMALL = 15  # Several words in small letters are hopeless beyond this many characters.

_SPACING = f" \n,{QUOTES}"
_BRACKETS = re.compile(
    r"[(\[{]((?<=\{)[A-Z]{2,9}(?=\})"
    r"|(?<!\{)(?>(?:[^()\[\]]{1,250}+|[(\[][^()\[\]]{0,60}+[)\]]){1,9}))[)\]}]"
    # What follows may show a law, as in "Regulation (EU) No 269/2014", or a dateline.
    r"(?! (?:[Nn]\.?[or°º]\.? ?)?\d{1,5}/\d)(?P<dash> ?[–—:-])?"
)
# Most brackets in reports hold only figures, as in "(n = 12)".
_WORDED = re.compile(r"[^\W\d](?! ?[=<>]|\d*%)")
_ONE_WORD = re.compile(r"\w[\w/-]{0,40}\w")
_ITEM = re.compile(r"(?>(?:[^,; ]{1,250}+|,(?! )| (?![–—-] )){1,250})")
# Written backwards, to be matched leftwards from a bracket.
_WORD_BEFORE = re.compile(rf"\s{{0,2}}[{QUOTES}]?(?:[a-z]{{1,4}}'(?=[A-Z]))?([^\s,;:]{{1,24}})")
_DATED = re.compile(r"([A-Z]\S+) ((?:1[89]|20)\d\d)[a-z]?(?::.*)?")
_POSSESSOR = re.compile(r"(?<!& )\b\w+(?<!\d)'s\Z")


def in_brackets(text: str, language: Language) -> list[Proposal]:
    """`long (SHORT)`, `long (the "SHORT"; see below)` and `SHORT (long)`."""
    proposals: list[Proposal] = []
    at, openings = 0, text.replace("[", "(").replace("{", "(")
    while at := openings.find("(", at) + 1:
        bracket = _BRACKETS.match(text, at - 1)
        if not bracket or not _WORDED.search(text, at, end := bracket.end(1)):
            continue
        before = text[max(0, at - 40) : at - 1]
        kept = before.rstrip(_SPACING)
        anchor = at - 1 - len(before) + len(kept)
        if kept.endswith("'s") and _POSSESSOR.search(kept):  # "the Port Authority's (PA) ruling"
            anchor -= 2
        if anchor > 0:
            glued = _GLUED if anchor == at - 1 else 0.0
            own = _short_inside(text, language, (at, end), anchor, glued)
            may_be_long = end - at > 9 or (end - at > 4 and text[at + 1 : end].islower())
            if (may_be_long or " " in text[at:end]) and (
                proposal := _long_inside(text, language, (at, end), glued)
            ):
                own.append(proposal)
            if bracket["dash"] and _ends_dateline(text, end):
                own = [
                    p._replace(freedom=p.freedom & MAY_FILL, prior=p.prior + _AGENCY) for p in own
                ]
            proposals += own
    return proposals


def _ranked(short: str, language: Language) -> int:
    """Abstracts seldom put an ordinary word in brackets, so the ranker is no judge of one."""
    return RANKED if language.code == LANGUAGE and not is_wordlike(short) else 0


def _ends_dateline(text: str, end: int) -> bool:
    """As in `ANNAPOLIS (AP) - `, where the letters fit by chance."""
    reach = max(0, end - 80)
    line = dateline_at(text, max(reach, text.rfind("\n", reach, end) + 1))
    return bool(line and line.end() > end)


def _short_inside(
    text: str, language: Language, inside: Span, anchor: int, glued: float
) -> list[Proposal]:
    whole = text[inside[0] : inside[1]]
    if whole.isalnum() or _ONE_WORD.fullmatch(whole):
        shorts = [inside]
    elif (
        " " in whole
        and not whole.islower()
        and (listed := respectively(text, language, inside, anchor))
    ):
        return listed
    else:
        shorts = _items(text, language, inside)
    proposals: list[Proposal] = []
    for number, (start, end) in enumerate(shorts):
        short, quoted = text[start:end], text[start - 1] in QUOTES
        wordy = " " in short and not short.islower()
        if len(short) > _LONGEST_SMALL and " " in short and not wordy:
            continue
        dated = wordy and _DATED.fullmatch(short)
        if dated and not quoted and dated[2] not in text[max(0, anchor - 80) : anchor]:
            # A year that the name lacks is a citation's.
            short, end = dated[1], start + dated.end(1)
        prior = shape_prior(short, language)
        if wordy and " " in short and (prior is None or prior < _WORDY):
            proposals += among_words(text, language, (start, end), anchor)
            prior = with_shared_noun(text, language, short, anchor) or prior
        if prior is None or prior < _HOPELESS or (short == "s" and glued):
            continue
        if (prior < 0 or not short.isalpha()) and is_label(text, start, end, language):
            continue
        freedom = MAY_BE_NAME
        if short == whole:
            freedom |= _ranked(short, language)
        elif CITED.match(text, end):
            freedom, prior = MUST_BE_NAME, prior + _CITED_AUTHOR
        elif start == inside[0] and text[end] in ",;":
            freedom |= _ranked(short, language)
        prior += glued if prior < 0 else glued / 3
        prior += _LATER_ITEM * (number > 0) + _CROWDED * (len(shorts) > 1) + _QUOTED * quoted
        proposals.append(Proposal(start, end, anchor, max(0, anchor - REACH), freedom, prior))
        if number and start - shorts[number - 1][1] == 2 and not quoted:
            # "(Norvale River Bank, NRB)"
            proposals.append(
                Proposal(start, end, start - 2, inside[0], freedom, prior + _AFTER_ITEM)
            )
        if quoted:
            proposals += _before_description(text, (start, end), anchor, prior)
    return proposals


def _items(text: str, language: Language, inside: Span) -> list[Span]:
    """Return a bracket's first few items, bare of cues and quotes."""
    items = islice(_ITEM.finditer(text, *inside), 3)
    shorts = [bare(text, language, item.span()) for item in items]
    if shorts and (twin := cues_of(language).quoted_first.match(text, shorts[0][0], inside[1])):
        shorts[0] = twin.span(1)
    return shorts


def _before_description(text: str, short: Span, end: int, prior: float) -> list[Proposal]:
    """As in contracts: `Norvale River Bank AB, a company registered in Sweden ("NRB")`."""
    proposals: list[Proposal] = []
    prior += _DESCRIBED[0] + _DESCRIBED[1] * (short[1] - short[0])
    while len(proposals) < 6 and (end := text.rfind(", ", max(0, end - REACH), end)) > 0:
        proposals.append(Proposal(*short, end, max(0, end - REACH), 0, prior))
    return proposals


def _long_inside(text: str, language: Language, inside: Span, glued: float) -> Proposal | None:
    bracket = inside[0] - 1
    word = _WORD_BEFORE.match(backwards(text, bracket, 32))
    if not word:
        return None
    noun = " " + word[1][::-1]
    if noun.islower() and text.endswith(noun, *inside):  # "TOY clock (time-of-year clock)"
        bracket, inside = bracket - word.end(1), (inside[0], inside[1] - len(noun))
        word = _WORD_BEFORE.match(backwards(text, bracket, 32))
        if not word:
            return None
    elif noun.islower() and noun[1:].isalpha() and text.count(" ", *inside) < len(noun) - 5:
        return None  # A long ordinary word, with too few in the bracket to spell it.
    end = bracket - word.start(1)
    start, end = trim(text, end - len(word[1].rstrip("([")), end)
    prior = shape_prior(text[start:end], language)
    if prior is None:
        return None
    lead = cues_of(language).opening.match(text, *inside)
    if not lead or inside[1] - lead.end() <= end - start:
        return None
    dotted = text[end - 1] == "." and text[start].islower()
    prior = 1.5 * prior + _SHORT_FIRST + glued / 3 + _DOTTED * dotted
    freedom = MAY_BE_NAME | MAY_FILL | _ranked(text[start:end], language)
    return Proposal(start, end, lead.end(), inside[1], freedom, prior)
