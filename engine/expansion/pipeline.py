"""Turn settings into the parts that expansion uses."""

from collections.abc import Mapping
from dataclasses import replace
from functools import cached_property

from ...models.alignment.clsl import Clsl
from ...models.expansion.catalogue import build_disambiguator, build_extractor
from ...models.expansion.disambiguators import Disambiguator
from ...models.expansion.languages import Languages, shipped_languages
from ...models.expansion.starter import starter_version
from ...models.expansion.technique import Options
from ...models.mentions.context import mention_values
from ...models.mentions.lookup import Lookup
from ...models.screening.version import matching_version
from ...schemas.events import content_hash
from ...schemas.settings.expansion import Profile, default_models_folder
from ...schemas.settings.groups import Settings
from ...storage.senses import SenseIndex
from ...storage.store import Store
from ...storage.watchlist import Snapshot
from ..screening.prepared import policy_of
from .links import LinkFollower
from .parties import PartyFinder
from .reading import Reader
from .resolving import Resolver

PROFILES: Mapping[Profile, str] = {
    "accurate": "ridge:sbert+tfidf+neighbours",
    "fast": "ridge:tfidf",
}

_RULES_VERSION = 3
"""Raise it when a change to mentions, links, parties or confidence may change a result."""


class ExpansionPipeline:
    """The settings, the reader and the index, which teaching needs as much as expanding does."""

    def __init__(self, store: Store, given: Settings) -> None:
        common, settings = given.common, given.expansion
        self.settings, self._given = settings, given
        folder = settings.languages_folder
        self.languages = Languages(folder) if folder else shipped_languages()
        self.index = SenseIndex(store, examples_per_sense=settings.examples_per_sense)
        self.options = Options(
            corpus=self.index.examples,
            stop_words=self.languages.stop_words,
            device=common.device,
            beam_width=common.search_width,
            alignment_model=common.model,
            embedding_model=settings.embedding_model,
            models_folder=(settings.models_folder or default_models_folder()).expanduser(),
        )
        self.reader = Reader(build_extractor(settings.extractor, self.options), self.languages)
        self._disambiguator_name = settings.disambiguator or PROFILES[settings.profile]

    def disambiguator(self) -> Disambiguator:
        """Build the chosen disambiguator; raises ModelError if its model cannot be had."""
        return build_disambiguator(self._disambiguator_name, self.options)

    def resolver(self, disambiguator: Disambiguator) -> Resolver:
        """Build the step that gives acronyms their long forms."""
        return Resolver(
            self.index,
            LinkFollower(self.reader, self.settings),
            disambiguator,
            self.languages.stop_words,
            untaught=build_disambiguator(PROFILES["fast"], replace(self.options, corpus=None)),
            starter=self.settings.starter_glossary,
        )

    @cached_property
    def _clsl(self) -> Clsl:
        return Clsl(self._given.common.model, "cpu")

    def party_finder(self, snapshot: Snapshot, lookup: Lookup) -> PartyFinder:
        """Build the step that finds a version's entries in documents."""
        return PartyFinder(snapshot, lookup, self._clsl, policy_of(self._given.screening))

    def version(self, disambiguator: Disambiguator) -> str:
        """Hash the weights, word lists and settings that shape a result."""
        policy = policy_of(self._given.screening)
        return content_hash(
            _RULES_VERSION,
            self.languages.version,
            (self.settings.extractor, self.reader.extractor.version),
            (self._disambiguator_name, disambiguator.version),
            self.settings.min_confidence,
            sorted(self.settings.link_hosts),
            (self.settings.starter_glossary, starter_version()),
            (mention_values(), matching_version(), *policy.thresholds, *policy[1:]),
        )[:16]
