"""Every technique by name: the built-in ones, and those that other packages register."""

import importlib
import re
from collections.abc import Callable, Iterator
from importlib.metadata import entry_points
from typing import NamedTuple, TypeVar

from ...schemas.errors import SettingsError
from .disambiguators import Composed, Disambiguator
from .ensembles import Ensemble, SoftVote
from .extractors.base import Extractor
from .extractors.voting import Vote
from .predictors.base import Predictor
from .representators.base import Concatenation, Representator
from .technique import Options, Technique
from .trained.base import Trained

ENTRY_POINT_GROUP = "acrostream.techniques"

# A module is imported when its technique is chosen, since some have heavy dependencies.
_BUILT_IN = {
    "aligned": "extractors.aligned.extractor:Aligned",
    "schwartz-hearst": "extractors.schwartz_hearst:SchwartzHearst",
    "maddog": "extractors.maddog:MadDog",
    "tagger": "extractors.tagger:Tagger",
    "scidr-in": "extractors.scidr_in:SciDrIn",
    "ccv": "representators.words:ClassicContextVector",
    "dcv": "representators.words:DocumentContextVector",
    "tfidf": "representators.words:TfIdf",
    "neighbours": "representators.words:Neighbours",
    "lda": "representators.fitted:Lda",
    "doc2vec": "representators.fitted:Doc2Vec",
    "sbert": "representators.sbert:Sbert",
    "ridge": "predictors.similarity:Ridge",
    "cossim": "predictors.similarity:CosineSimilarity",
    "svm": "predictors.classifiers:Svm",
    "lr": "predictors.classifiers:LogisticRegression",
    "rf": "predictors.classifiers:RandomForest",
    "random": "predictors.baselines:Random",
    "most-frequent": "predictors.baselines:MostFrequent",
    "sbe": "sense_models.sbe:Sbe",
    "thakker": "sense_models.thakker:Thakker",
    "uad": "sense_models.uad:Uad",
    "maddog-out": "sense_models.maddog_out:MadDogOut",
    "scidr-out": "sense_models.scidr_out:SciDrOut",
    "luke": "sense_models.luke:Luke",
    "hard-vote": "ensembles:HardVote",
    "soft-vote": "ensembles:SoftVote",
}
_ENSEMBLE = re.compile(r"([\w-]+)(?:\((.*)\)|:(.*,.*))")
_FORMS = (
    "write PREDICTOR:REPRESENTATOR as in svm:sbert or cossim:tfidf+lda, "
    "or an ensemble as in soft-vote(svm:sbert,cossim:ccv)"
)

_Kind = TypeVar("_Kind", bound=Technique)


class Listing(NamedTuple):
    """A technique as users see it."""

    kind: str
    name: str
    description: str


def _names() -> list[str]:
    added = sorted(entry_points(group=ENTRY_POINT_GROUP).names - _BUILT_IN.keys())
    return [*_BUILT_IN, *added]


def _load(name: str) -> type[Technique] | None:
    if name in _BUILT_IN:
        module, _, attribute = _BUILT_IN[name].partition(":")
        return getattr(importlib.import_module(f".{module}", __package__), attribute)
    for entry in entry_points(group=ENTRY_POINT_GROUP, name=name):
        try:
            technique = entry.load()
        except Exception as error:  # Another package's code may raise anything.
            raise SettingsError(
                f"the technique {name} ({entry.value}) fails to load: {error}"
            ) from None
        if not (isinstance(technique, type) and issubclass(technique, Technique)):
            raise SettingsError(
                f"the technique {name} ({entry.value}) must be a subclass of one of the bases in "
                "acrostream.models.expansion"
            )
        return technique
    return None


def listings() -> Iterator[Listing]:
    """Yield every technique. One that fails to load has the kind `broken`, and says why."""
    for name in _names():
        try:
            technique = _load(name) or Technique
            yield Listing(technique.kind, name, (technique.__doc__ or "").strip().split("\n")[0])
        except SettingsError as error:
            yield Listing("broken", name, str(error))


def _called(kind: str) -> str:
    return ", ".join(listing.name for listing in listings() if listing.kind == kind)


def _named(name: str, base: type[_Kind]) -> Callable[..., _Kind]:
    technique = _load(name)
    if technique is None or not issubclass(technique, base):
        raise SettingsError(f"no {base.kind} is called {name!r}; choose from {_called(base.kind)}")
    return technique


def trainable(name: str) -> type[Trained]:
    """Return a technique that needs training, raising SettingsError for any other."""
    technique = _load(name)
    if technique is None or not issubclass(technique, Trained):
        raise SettingsError(f"{name!r} cannot be trained; see `acrostream train --help`")
    return technique


def build_extractor(name: str, options: Options) -> Extractor:
    """Build `maddog` or `hard-vote(A,B)`, raising SettingsError with the choices if it is wrong."""
    vote = _ENSEMBLE.fullmatch("".join(name.split()))
    if not vote:
        return _named(name, Extractor)(options)
    ensemble, members = _ensemble(vote, "write it as in hard-vote(aligned,tagger,maddog)")
    kinds = [_named(member, Extractor) for member in members]
    return Vote([kind(options) for kind in kinds], soft=ensemble is SoftVote)


def _ensemble(vote: re.Match[str], advice: str) -> tuple[Callable[..., Ensemble], list[str]]:
    ensemble, members = _named(vote[1], Ensemble), vote[2] or vote[3] or ""
    if "(" in members or "," not in members:
        raise SettingsError(f"{vote[1]} needs two or more members that are no ensembles: {advice}")
    return ensemble, members.split(",")


def build_disambiguator(name: str, options: Options) -> Disambiguator:
    """Build `svm:sbert`, `cossim:tfidf+lda`, `most-frequent` or `soft-vote(A,B)`."""
    return _disambiguator("".join(name.split()), options, {})


def _disambiguator(name: str, options: Options, shared: dict[str, Representator]) -> Disambiguator:
    if vote := _ENSEMBLE.fullmatch(name):
        ensemble, members = _ensemble(vote, _FORMS)
        return ensemble([_disambiguator(member, options, shared) for member in members])
    head, _, representators = name.partition(":")
    technique = _load(head)
    if technique and issubclass(technique, Disambiguator) and not issubclass(technique, Ensemble):
        if representators and technique.kind != Predictor.kind:
            raise SettingsError(f"{head} takes no representator; write just {head}")
        # The baselines are listed as predictors, so a representator after one is let pass.
        for part in representators.split("+") if representators else ():
            _named(part, Representator)
        return technique(options)
    if not representators or (technique and issubclass(technique, Ensemble)):
        raise SettingsError(
            f"{name!r} is not a disambiguator: choose from {_called(Disambiguator.kind)}, or "
            f"{_FORMS}; see `acrostream techniques`"
        )
    predictor = _named(head, Predictor)(options)
    kinds = {part: _named(part, Representator) for part in representators.split("+")}
    shared.update({part: kind(options) for part, kind in kinds.items() if part not in shared})
    parts = [shared[part] for part in kinds]
    return Composed(predictor, parts[0] if len(parts) == 1 else Concatenation(parts))
