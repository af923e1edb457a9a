"""A cheap model of how acronyms are made: words are skipped, or begun at their initials."""

from typing import Any

from ...jit.compiling import inner
from ..parsing.layout import CORE, LEGAL, Doubles, Records
from ..parsing.weights import ACRONYMS

_COMPANY_AS_CO, _WHOLE_NUMBER = ACRONYMS.company_as_co, ACRONYMS.whole_number
_LONE_LETTER = ACRONYMS.lone_letter
_C, _O = b"CO"


@inner
def style_likelihood(short: Any, words: Records, style: Doubles, paths: Doubles) -> float:
    """Return P(these letters | words) in one `weights.Style`, summed over all alignments."""
    share, skip_first, skip, skip_tail = style[0], style[1], style[2], style[3]
    skip_again, use_linking, use_legal, use_company = style[4], style[5], style[6], style[7]
    second, further, jump = style[8], style[9], style[10]
    text, size = short["text"], int(short["size"])
    # By the number of letters given so far: after a word that was used, or skipped;
    # and within a word, just after a chosen letter, or anywhere after one.
    used, skipped, adjacent, begun = 0, 1, 2, 3
    for given in range(size + 1):
        paths[used, given] = paths[skipped, given] = 0
    paths[used, 0] = share
    for word in words:
        is_letter = word["size"] == 1 and word["role"] == CORE and not word["number"]
        is_core = word["role"] == CORE and not is_letter
        is_company = word["role"] == LEGAL and word["text"][0] == _C and word["text"][1] == _O
        use = use_company if is_company else use_legal if word["role"] == LEGAL else use_linking
        opens = False
        if is_letter:
            use = _LONE_LETTER
        for given in range(size + 1):
            fresh, again = paths[used, given], paths[skipped, given]
            if is_core:
                leave = skip_first if given == 0 else skip_tail if given == size else skip
                entering = fresh * (1 - leave) + again * (1 - skip_again)
                paths[used, given], paths[skipped, given] = 0, fresh * leave + again * skip_again
            else:
                # A legal form that opens a name seldom enters its acronym.
                entering = (fresh + again) * (use if given or is_letter else use * use)
                stay = 1 - use if given else 1.0
                paths[used, given], paths[skipped, given] = fresh * stay, again * stay
            if given < size:
                start = entering if text[given] == word["text"][0] else 0.0
                paths[adjacent, given + 1], paths[begun, given + 1] = start, 0
                opens = opens or start > 0
        if not opens:
            continue
        onward, later = max(second, _COMPANY_AS_CO) if is_company else second, further
        if word["number"]:
            onward = later = _WHOLE_NUMBER
        for at in range(1, int(word["size"])):
            for given in range(size, 0, -1):
                here = paths[adjacent, given]
                if given < size:
                    fits = text[given] == word["text"][at]
                    paths[adjacent, given + 1] = (here * onward + paths[begun, given] * jump) * fits
                paths[begun, given] += here * (1 - onward)
            paths[adjacent, 1], onward = 0, later
        for given in range(1, size + 1):
            paths[used, given] += paths[adjacent, given] + paths[begun, given]
    return paths[used, size] + paths[skipped, size]
