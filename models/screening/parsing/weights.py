"""Every tuned number of name matching. Weights of words, and odds, are in nats."""

from typing import NamedTuple

# What it costs to turn one respelled word into another; any other edit costs 1.
# Within each key, a letter may be swapped for another. C is "ch", X is "sh" and J is "zh".
# fmt: off
SWAP_COSTS = {
    "EI": 0.3,  "OU": 0.3,  "AEIOU": 0.45,
    "BP": 0.55, "BV": 0.6,  "FV": 0.45, "FP": 0.7,  "UV": 0.4,  "OV": 0.7,
    "GK": 0.45, "GH": 0.45, "HK": 0.55, "GJ": 0.45, "IJ": 0.35, "HJ": 0.7,
    "SZ": 0.4,  "SX": 0.45, "CX": 0.35, "CK": 0.6,  "CH": 0.6,  "CS": 0.6, "CJ": 0.6, "JZ": 0.5,
    "DT": 0.55, "DZ": 0.7,  "MN": 0.75,
}
# fmt: on
GAP_COSTS = {"AEOU": 0.5, "I": 0.35, "H": 0.4, "J": 0.6, "V": 0.8, "T": 0.9}
CONSONANT_FAMILIES = ("BP", "FV", "GK", "SZXC", "DT", "L", "M", "N", "R")


class _Rarity(NamedTuple):
    """A word weighs log(entries / entries that have it), within these limits."""

    least_list_size: int = 10_000  # a short list cannot show that a word is common
    rarest: float = 9.0
    commonest: float = 2.0
    per_letter: float = 2.2  # at most, so that an initial is light
    common_word: float = 4.0  # at most: TRADING, UNIVERSITY
    common_name: float = 5.5  # at most: JOHN, SMITH
    linking_word: float = 0.3  # OF, BIN, DR, LTD


class _Words(NamedTuple):
    """Similarity of two words, from 0 to 1."""

    least: float = 0.67  # to count as a pair
    least_joined: float = 0.8  # ABDULHAMEED and ABD AL HAMID
    respelled: float = 0.97  # MIKHAYLOV and MIHAILOV
    equivalent: float = 0.9  # ZAVOD and PLANT
    known_apart: float = 0.85  # a factor: HASSAN and HUSSAIN are two names
    syllabic: float = 2.5  # a factor on the difference: WEIMIN and WEILIN are two names
    clipped: float = 0.78  # TECH and TECHNOLOGY; a little more for each letter past three
    consonants_kept: float = 0.6  # at least, by a word without vowels: SRVCS, MGMT
    initials: float = 0.8  # J and JOHN; IRISL and its five words
    weight_per_initial: float = 2.5
    long_word: float = 9  # edits are shared among this many letters,
    past_long_word: float = 0.3  # and this much of each further one
    one_typo: float = 1.0  # this and the next two are costs of edits
    transposition: float = 0.6
    first_letter: float = 0.3  # of its swap cost, on top
    vowel_in_vowelless_script: float = 0.1


class _Rendering(NamedTuple):
    """Names that are transliterated or translated."""

    least_doubt: float = 0.01  # taken off the similarity of a word's likeliest spelling
    per_nat: float = 0.012  # and of the others, for each nat by which they are less likely
    most_words: int = 40
    most_spellings: int = 256  # of all a name's words together
    listed_spellings: int = 4  # for an entry that has no name in Latin letters
    letter_by_letter: float = 0.08  # cost, across scripts, unless the customer's is an alphabet
    other_characters: float = 1.6  # cost, times the share of a Han name's that differ,
    most_for_characters: float = 0.35  # up to this


class NameCosts(NamedTuple):
    """What each disagreement takes off a name's score: (for persons, for other parties)."""

    # These four are shares of the paired words' weight plus the cushion.
    differing: tuple[float, ...] = (1.3, 0.48)  # weight lost to spelling
    query_left: tuple[float, ...] = (0.12, 0.23)  # weight of the customer's unpaired words
    listed_left: tuple[float, ...] = (0.165, 0.24)  # likewise, of the listed name's
    conflict: tuple[float, ...] = (0.79, 0.47)  # both have some: PAVO DORVAN, ILMAR DORVAN
    cushion: tuple[float, ...] = (1.9, 0.0)

    worst: tuple[float, ...] = (0.04, 0.26)  # times the least similar pair's difference
    far: tuple[float, ...] = (0.27, 0.8)  # times as much of it as is past `near`
    near: tuple[float, ...] = (0.2, 0.2)  # KAROUN and KAVIAN PETROCHEMICAL are two firms
    thin: tuple[float, ...] = (0.012, 0.0075)  # for each nat by which agreement is not enough
    enough: tuple[float, ...] = (23.0, 24.0)
    few_letters: tuple[float, ...] = (0.011, 0.049)  # each under eight, if spelling differs
    number: tuple[float, ...] = (0.2, 0.2)  # an unpaired number
    family: tuple[float, ...] = (0.04, 0.0)  # an unpaired surname
    first: tuple[float, ...] = (0.056, 0.048)  # an unpaired first word
    last: tuple[float, ...] = (0.085, 0.0)  # an unpaired last word
    several_left: tuple[float, ...] = (0.0, 0.045)  # each unpaired word after the first
    lone_word: tuple[float, ...] = (0.05, 0.008)  # one pair, and something unpaired
    reordered: tuple[float, ...] = (0.037, 0.061)
    # For each nat by which agreement is not telling, if the customer has a further word:
    goes_on: tuple[float, ...] = (0.018, 0.0)  # KHALID MAHMUD CHOWDHURY and KHALID MAHMUD
    telling: tuple[float, ...] = (14.0, 0.0)
    rendered: tuple[float, ...] = (0.045, 0.04)  # of many spellings, some fit by chance
    rendered_left: tuple[float, ...] = (0.015, 0.04)  # and then for each side with unpaired words


class FieldEffects(NamedTuple):
    """What each field adds to the score of a name."""

    same_country: float = 0.03
    other_country: float = -0.05
    living_abroad: float = -0.02  # in its place, for a listed person
    other_nationality: float = -0.08
    other_issuer: float = -0.12  # of an identifier
    same_birth_date: float = 0.14
    same_birth_year: float = 0.06  # a partial date or a range that fits
    near_birth_date: float = -0.02  # one digit off, day and month swapped, or a year off a year
    other_birth_day: float = -0.12  # in the same year
    other_birth_year: float = -0.2
    other_type: float = -0.15
    identifier: float = 0.2
    short_identifier: float = 0.05


class _Scores(NamedTuple):
    inexact: float = 0.02  # cost of any difference at all
    other_legal_form: float = 0.02  # cost, and as much as this again:
    other_form_and_name: float = 0.05  # in full for a name that just alerts, and nothing from 0.9
    weak_alias: float = 0.2  # cost
    weak_acronym: float = 0.01  # cost, where the weak alias is one side of an acronym
    bare_acronym: float = 0.85  # at most
    identifier: float = 0.93  # for a distinctive one alone
    least_supported: float = 0.55  # other fields add nothing to a name under this
    part: float = 0.03  # cost, where the field holds more than this name
    unmarked_part: float = 0.06  # cost, where only punctuation says that it may be a name
    family_name: float = 0.65  # for a rare one alone, if the birth date is the same
    rare_family_name: float = 5.6  # its least weight


class _Contained(NamedTuple):
    """The weight that a listed name needs, to count where it stands among other words."""

    other: float = 7.0
    person: float = 9.0
    open_side: float = 2.0  # more, if the name may run on at a side
    # In its place, on the left and on the right, if all its words are common.
    open_common_person: tuple[float, float] = (4.0, 4.0)  # John Smith
    open_common_other: tuple[float, float] = (7.0, 4.0)  # Ali Trading; a firm's own word leads
    second_side: float = 0.4  # the share of the lesser that counts, if both sides are open
    longer_name: float = 5.5  # more, if the field reads as one longer personal name
    no_middle_name: float = 3.0
    few_letters: float = 1.0  # for each under seven, in a lone word without its legal form
    lone_plain_word: float = 4.0  # vessels are named after places and virtues
    rearranged: float = 4.0  # in another order, or with a mark or AND between its words
    misspelled: float = 35.0  # times each word's difference
    same_legal_form: float = 3.0  # less
    least_weight: float = 4.1
    even_score: float = 0.72  # the score with just that weight
    per_nat: float = 0.012
    per_nat_short: float = 0.04
    most_score: float = 0.89
    rendered: float = 0.08  # off the score, if the words are transliterated or translated


class _Acronyms(NamedTuple):
    """The log odds of a match: log P(letters | long form) - log P(letters by chance) + these."""

    prior: float = -0.8  # and less the log of the number of listed organisations
    least_list_size: int = 200
    most_for_country: float = 2.4  # a shared one gives the log of how far it narrows the list
    same_legal_form: float = 3.8  # AO SRZ and JSC Saratov Radio Works
    common_legal_form: float = 1.6  # less, for LLC or Ltd: most short names with those are names
    beyond_initials: float = 1.0  # and less again, if a few letters are more than the words
    other_legal_form: float = 1.3  # cost, if only the short name has that form
    dropped_legal_form: float = 1.1  # cost, if only the long name has one
    country_in_form: float = 1.1  # less for a shared country, where a legal form has hinted at it
    written_as_word: float = 3.5  # cost, with a legal form: Zvuk LLC
    explained: float = 4.0  # cost, if the entry's own long name gives its acronym,
    least_explaining: float = -8.0  # with this likelihood,
    worse_explaining: float = 1.5  # and at most so much less than the customer's name does
    listed_short: float = 0.8  # the list has fewer short forms than long ones to hit by chance
    part_of_name: float = 2.5  # cost, if the name has other words: IRISL Marine Services
    least_likelihood_of_part: float = -3.5  # such a part must be little more than initials
    per_letter_past_four: float = 1.25  # cost: real words share beginnings more than chance says
    syllabic_share: float = 0.12  # of acronyms; the others are mostly initials
    random_spelling: float = 0.3  # chance's letters are less predictable than the training pairs'
    company_as_co: float = 0.35  # the least chance of going on from the C of COMPANY
    whole_number: float = 0.9  # the chance of going on to a number's next digit
    lone_letter: float = 0.5  # the chance of taking a word of one letter
    even_score: float = 0.7  # the score at even odds
    per_nat: float = 0.03


class Style(NamedTuple):
    """Chances in one way of making an acronym."""

    share: float  # of acronyms made this way
    skip_first: float  # leave out the first word
    skip: float  # one in the middle
    skip_tail: float  # one after the last letter
    skip_again: float  # one after another that was left out
    use_linking: float  # take the initial of OF or AND
    use_legal: float  # of a legal form
    use_company: float  # of CO, COMPANY or CORP
    second_letter: float  # go on after an initial
    next_letter: float  # go on after any other letter
    jump: float  # take a given later letter of the word


class _Pruning(NamedTuple):
    """Estimates that decide which pairs are compared at all. They change no score."""

    tuned_at: float = 0.7  # for a lower review threshold, a word found counts for more,
    wider: float = 6.0  # by this many times the difference
    least_alike: float = 0.7  # for a word found in the index
    # The weight to share for each nat that is left over on both sides, and on one side.
    hopeful: tuple[float, float] = (0.42, 0.12)
    strict: tuple[float, float] = (1.4, 0.45)
    few_names: int = 48  # so many are picked hopefully for a word, by its nearest spellings
    few_phrases: int = 8  # likewise, for words run together
    joined_alike: float = 0.75  # what their bags of letters must promise
    hopeful_alike: float = 0.85  # the least similarity of a word that is picked hopefully
    many_names: int = 64  # past here the query's commonest word is not followed
    light_share: float = 0.25  # and neither are further ones, up to this share of its weight
    spare: float = 1.5  # weight to share beyond `hopeful` or `strict`
    distrust: float = 2.0  # a word counts for less by this many times its difference
    unseen_alike: float = 0.8  # taken for phrases, and for spellings that the index may miss
    underestimate: float = 0.02  # by which an estimated score may fall short
    cost_per_bit: float = 0.4  # in edits, for each bit by which two bags of letters differ
    free_bits: int = 2  # so that one wrong letter, which is four bits, costs under one edit
    selective_letters: int = 7  # from here a word is not short
    ready_from: int = 3  # names that a word must have for its near words to be stored
    shortened_alike: float = 0.86  # the most that initials or a clipping could count for
    clsl_gain: float = 2.0  # how much likelier than STYLES CLSL may find the letters
    inner_letter: float = 0.9  # least cost of an acronym's letter that is no word's initial
    skipped_word: float = 0.9  # and of a word whose initial it lacks
    late_start: float = 1.2  # on top, if that is the first word


RARITY = _Rarity()
WORDS = _Words()
RENDERING = _Rendering()
NAME_COSTS = NameCosts()
FIELDS = FieldEffects()
ACRONYM_FIELDS = FieldEffects(same_country=0.065, other_country=-0.18, living_abroad=-0.18)
SCORES = _Scores()
CONTAINED = _Contained()
ACRONYMS = _Acronyms()
# Mostly initials, as in KKBC; and mostly syllables, as in MOSOBLBANK.
STYLES = (
    Style(0.77, 0.07, 0.065, 0.15, 0.55, 0.14, 0.05, 0.5, 0.04, 0.25, 0.009),
    Style(0.23, 0.13, 0.2, 0.33, 0.5, 0.08, 0.05, 0.35, 0.72, 0.55, 0.014),
)
PRUNING = _Pruning()

TABLES: dict[str, object] = {
    "swap_costs": SWAP_COSTS,
    "gap_costs": GAP_COSTS,
    "consonant_families": CONSONANT_FAMILIES,
    "rarity": RARITY,
    "words": WORDS,
    "rendering": RENDERING,
    "name_costs": NAME_COSTS,
    "fields": FIELDS,
    "acronym_fields": ACRONYM_FIELDS,
    "scores": SCORES,
    "contained": CONTAINED,
    "acronyms": ACRONYMS,
    "styles": STYLES,
    "pruning": PRUNING,
}
"""All of the above, under the keys that the model version knows them by."""
