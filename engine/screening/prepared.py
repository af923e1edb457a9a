"""Turn a snapshot into a matcher, with its indexes from the cache where that has them."""

from importlib import metadata

from ...models.alignment.clsl import Clsl
from ...models.corporate.gazetteer import gazetteer_version
from ...models.corporate.places import Embargoes
from ...models.corporate.treatment import Treatments
from ...models.screening.index.building import LAYOUT, build_index
from ...models.screening.index.parts import Indexed
from ...models.screening.matcher import Lines, Matcher, Policy
from ...models.screening.parsing.customers import read_customer
from ...models.screening.signals.factors import Thresholds
from ...models.screening.version import matching_version
from ...schemas.entities import Entity
from ...schemas.events import content_hash
from ...schemas.inputs import CustomerRecord
from ...schemas.reviews import Setup
from ...schemas.settings.base import CommonSettings
from ...schemas.settings.groups import Settings
from ...schemas.settings.screening import ScreeningSettings
from ...storage.watchlist import Arrays, Derived, Entries, Segment, Snapshot
from ..runtime.garbage import collector_paused
from .assessing import Rules

_WARM_UP = [Entity(list="warm-up", id="1", name="Norvale Keswick Quarry Works", aliases=("ZKQV",))]
_WARM_UP_NAMES = (
    "NKQW", "Zarn Keld Quay Ventures", "Norvale Keswik Quarry Works", "Li Minsu", "Ильмар Дорван",
)  # fmt: skip


def policy_of(settings: ScreeningSettings, *, exhaustive: bool = False) -> Policy:
    """Pick out the settings that scores depend on."""
    thresholds = Thresholds(settings.review_threshold, settings.match_threshold)
    treatments = Treatments(settings.rules, thresholds)
    lines = Lines(treatments.thresholds, treatments.lowest_line) if treatments.vary else None
    return Policy(thresholds, settings.weak_aliases, exhaustive, lines)


def rules_of(settings: ScreeningSettings) -> Rules:
    """Make the user's policy ready to apply."""
    policy = settings.rules
    treatments = Treatments(policy, Thresholds(settings.review_threshold, settings.match_threshold))
    embargoes = Embargoes(policy.places) if policy.places.embargoed else None
    return Rules(treatments, policy.ownership, embargoes)


def rules_version(settings: ScreeningSettings) -> list[object]:
    """Return what a policy adds to `model_version`: its meaning, and not its comments or order."""
    stated = settings.rules.model_dump(exclude_defaults=True)
    return [stated, *([gazetteer_version()] if "places" in stated else [])] if stated else []


def setup_of(settings: ScreeningSettings) -> Setup:
    """Describe the choices behind `model_version` for an auditor."""
    policy = settings.rules if settings.policy else None
    return Setup.model_validate(
        {**vars(settings), "release": metadata.version("acrostream"), "policy": policy}
    )


def screening_clsl(settings: CommonSettings) -> Clsl:
    """Load the chosen model, with the chosen device and decoder."""
    return Clsl(settings.model, settings.device, settings.search_width, "screening")


def matcher_of(snapshot: Snapshot, clsl: Clsl, policy: Policy, *, scored: bool = True) -> Matcher:
    """Search a version. An index that is not `scored` by CLSL beforehand is not kept."""
    segments = {
        one.name: [Indexed(*part) for part in _index(one, clsl, policy.weak_aliases, scored)]
        for one in snapshot.segments()
    }
    return Matcher(segments, clsl, policy)


def _index(segment: Segment, clsl: Clsl, weak_aliases: bool, scored: bool) -> list[Derived]:
    maker = content_hash(LAYOUT, matching_version(), clsl.version, weak_aliases)

    @collector_paused()
    def build(entities: Entries, earlier: Arrays | None) -> Arrays:
        options = {"weak_aliases": weak_aliases, "scored": scored}
        return build_index(entities, clsl, hashes=entities.hashes(), earlier=earlier, **options)

    if scored:
        return segment.derived("names", maker, build)
    unkept = segment._replace(store=None)
    return segment.cached("names", maker) or unkept.derived("names", maker, build)


@collector_paused()
def warm_up(clsl: Clsl) -> None:
    """Load the inner loops and the usual tables now, so that no customer waits for it."""
    clsl.warm_up()
    matcher = Matcher.of(_WARM_UP, clsl, Policy(Thresholds(0.7, 0.9)))
    records = [CustomerRecord(id="warm-up", name=name, country=["de"]) for name in _WARM_UP_NAMES]
    matcher.match([read_customer(record) for record in records], 0.7)


def precompute(settings: Settings, snapshot: Snapshot) -> None:
    """Index a version before it goes live, so that workers take it up at once."""
    clsl = screening_clsl(settings.common)
    for segment in snapshot.segments():
        _index(segment, clsl, settings.screening.weak_aliases, scored=True)
    warm_up(clsl)
