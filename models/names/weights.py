"""Every tuned number of name matching."""

from typing import NamedTuple

SWAP_COSTS = {
    "EI": 0.3,
    "OU": 0.3,
    "AEIOU": 0.45,
    "BP": 0.55,
    "BV": 0.6,
    "FV": 0.45,
    "FP": 0.7,
    "UV": 0.4,
    "OV": 0.7,
    "GK": 0.45,
    "GH": 0.45,
    "HK": 0.55,
    "GJ": 0.45,
    "IJ": 0.35,
    "HJ": 0.7,
    "SZ": 0.4,
    "SX": 0.45,
    "CX": 0.35,
    "CK": 0.6,
    "CH": 0.6,
    "CS": 0.6,
    "CJ": 0.6,
    "JZ": 0.5,
    "DT": 0.55,
    "DZ": 0.7,
    "MN": 0.75,
}
GAP_COSTS = {"AEOU": 0.5, "I": 0.35, "H": 0.4, "J": 0.6, "V": 0.8, "T": 0.9}
CONSONANT_FAMILIES = ("BP", "FV", "GK", "SZXC", "DT", "L", "M", "N", "R")


class RARITY(NamedTuple):
    least_list_size: int = 10_000
    rarest: float = 9.0
    commonest: float = 2.0
    per_letter: float = 2.2
    common_word: float = 4.0
    common_name: float = 5.5
    linking_word: float = 0.3


RARITY = RARITY()


class WORDS(NamedTuple):
    least: float = 0.62
    least_joined: float = 0.8
    respelled: float = 0.97
    equivalent: float = 0.9
    clipped: float = 0.78
    initials: float = 0.8
    weight_per_initial: float = 2.5
    transposition: float = 0.6
    first_letter: float = 0.3
    one_typo: float = 1.0


WORDS = WORDS()


class PRUNING(NamedTuple):
    least_alike: float = 0.74
    conflict: float = 0.6
    extra: float = 0.3
    spare: float = 2.0


PRUNING = PRUNING()


class NameCosts(NamedTuple):
    differing: float
    query_left: float
    listed_left: float
    conflict: float
    cushion: float
    worst: float
    enough: float
    thin: float
    number: float
    family: float
    first: float
    last: float
    reordered: float
    several_left: float
    lone_word: float
    few_letters: float


PERSON = NameCosts(
    0.8, 0.25, 0.2, 0.6, 0.0, 0.1, 16, 0.02, 0.2, 0.15, 0.1, 0.05, 0.02, 0.05, 0.1, 0.05
)
ORGANIZATION = NameCosts(
    0.8, 0.3, 0.3, 0.8, 0.0, 0.1, 12, 0.02, 0.2, 0, 0.05, 0.0, 0.03, 0.05, 0.02, 0.05
)


class SCORES(NamedTuple):
    inexact: float = 0.02
    other_legal_form: float = 0.02
    weak_alias: float = 0.2
    weak_acronym: float = 0.03
    bare_acronym: float = 0.85
    identifier: float = 0.93
    least_supported: float = 0.55


SCORES = SCORES()


class Style(NamedTuple):
    share: float
    skip_first: float
    skip: float
    skip_tail: float
    skip_again: float
    use_linking: float
    use_legal: float
    second_letter: float
    next_letter: float
    jump: float


STYLES = (
    Style(0.8, 0.06, 0.06, 0.12, 0.5, 0.12, 0.35, 0.04, 0.3, 0.008),
    Style(0.2, 0.12, 0.2, 0.3, 0.55, 0.1, 0.2, 0.7, 0.6, 0.015),
)


class ACRONYMS(NamedTuple):
    clsl_share: float = 0.5
    clsl_most_gain: float = 1.5
    least_list_size: int = 200
    odds_at_review: float = 2.0
    per_nat: float = 0.03
    extra_word: float = 2.5
    same_legal_form: float = 1.0
    inner_letter_bound: float = 0.9
    skipped_word_bound: float = 0.9


ACRONYMS = ACRONYMS()


class FieldEffects(NamedTuple):
    same_country: float
    other_country: float
    same_birth_date: float
    same_birth_year: float
    near_birth_date: float
    other_birth_day: float
    other_birth_year: float
    other_type: float
    identifier: float
    short_identifier: float


FIELDS = FieldEffects(0.05, -0.12, 0.14, 0.06, -0.02, -0.12, -0.22, -0.15, 0.2, 0.05)
ACRONYM_FIELDS = FIELDS._replace(same_country=0.1, other_country=-0.15)
