"""The odds of an acronym's match that do not come from its letters."""

import math
from collections.abc import Callable
from functools import lru_cache

from ....schemas.entities import Entity
from ..parsing.customers import Customer
from ..parsing.layout import LEGAL
from ..parsing.names import Name
from ..parsing.weights import ACRONYM_FIELDS, ACRONYMS, FieldEffects
from .forms import ShortForm, core_letters, has_proper_legal_form

_COMMON_FORMS = {"LLC", "LTD"}
_MOST_INITIALS = 4
_VOWELS = frozenset("AEIOU")


class ListPrior:
    """Ten times the entries give ten times the chance hits, so they need ten times the odds.

    Each segment has its own, or a large list would hide the acronyms of a sanctions list.
    """

    def __init__(self, organizations: int, listed_in: Callable[[str], int]) -> None:
        self._size = max(organizations, ACRONYMS.least_list_size)
        self._listed_in = lru_cache(1024)(listed_in)
        self.odds = ACRONYMS.prior - math.log(self._size)

    def field_effects(
        self, customer: Customer, entity: Entity, query: Name, listed: Name
    ) -> FieldEffects:
        """A shared country says the less, the more of the list is there too."""
        shared = {*customer.countries, *customer.nationalities}.intersection(entity.countries)
        there = max(1, min(map(self._listed_in, shared), default=1))
        odds = min(math.log(self._size / there), ACRONYMS.most_for_country)
        if set(query.forms) & set(listed.forms) and core_letters(query) < core_letters(listed):
            odds = max(0.0, odds - ACRONYMS.country_in_form)
        return ACRONYM_FIELDS._replace(same_country=ACRONYMS.per_nat * odds)


def _is_written_as_word(form: ShortForm, short: Name) -> bool:
    """Listed names keep no tokens, and their publishers' case says little."""
    if not short.tokens or short.text.islower() or _VOWELS.isdisjoint(form.letters):
        return False
    written = "".join([short.text[slice(*short.tokens[at][1:])] for at in form.words])
    return any(map(str.islower, written))


def legal_form_odds(form: ShortForm, short: Name, long: Name) -> float:
    """Weigh the legal forms of the two names. A short name with one is usually just a name."""
    odds = _form_odds(short, long)
    if not short.forms:
        return odds
    if form.is_part:
        odds = min(odds, 0.0)
    elif odds > 0 and not _COMMON_FORMS.isdisjoint(short.forms):
        words = sum([word.role != LEGAL or word.text.startswith("CO") for word in long.words])
        odds -= ACRONYMS.beyond_initials * (words < len(form.letters) <= _MOST_INITIALS)
    return odds - ACRONYMS.written_as_word * _is_written_as_word(form, short)


def _form_odds(short: Name, long: Name) -> float:
    if not short.forms:
        return -ACRONYMS.dropped_legal_form * has_proper_legal_form(long)
    if set(short.forms).isdisjoint(long.forms):
        return -ACRONYMS.other_legal_form
    is_common = not _COMMON_FORMS.isdisjoint(short.forms)
    return ACRONYMS.same_legal_form - ACRONYMS.common_legal_form * is_common
