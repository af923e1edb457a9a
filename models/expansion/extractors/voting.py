"""Extractors that put others to the vote."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from ..languages import Language
from ..passage import Span
from ..short_forms import singular
from .base import Definition, Extractor

_Place = dict[int, Definition]
"""The overlapping long forms that members give for one short form, by each member's number."""


def vote(text: str, ballots: Sequence[Sequence[Definition]], *, soft: bool) -> list[Definition]:
    """Keep a definition that has half the votes, with the boundary that has the most.

    A member has one vote, or in a soft vote as much as its confidence.
    """
    elected: list[Definition] = []
    for place in _places(text, ballots):
        votes: defaultdict[Span, list[float]] = defaultdict(list)
        for found in place.values():
            votes[found.long].append(found.confidence)
        support = sum(map(sum if soft else len, votes.values()))
        if 2 * support >= len(ballots):
            long = max(votes, key=lambda span: (0 if soft else len(votes[span]), sum(votes[span])))
            winner = next(found for found in place.values() if found.long == long)
            confidence = sum(found.confidence for found in place.values()) / len(ballots)
            elected.append(winner._replace(confidence=confidence))
    return sorted(elected)


def _places(text: str, ballots: Sequence[Sequence[Definition]]) -> Iterator[_Place]:
    first: dict[tuple[str, str], Definition] = {}
    cast: list[tuple[str, Span, int, Definition]] = []
    for member, ballot in enumerate(ballots):
        for found in ballot:
            short = singular(text[slice(*found.short)])
            # Members agree on a pair even if they point to different repeats of it.
            same = first.setdefault((short, text[slice(*found.long)].lower()), found)
            cast.append((short, same.long, member, same._replace(confidence=found.confidence)))
    place: _Place = {}
    current, reach = "", 0
    for short, (start, end), member, found in sorted(cast):
        if short != current or start >= reach:
            if place:
                yield place
            place, current, reach = {}, short, end
        place.setdefault(member, found)
        reach = max(reach, end)
    if place:
        yield place


class Vote(Extractor):
    """Named with its members, as in `hard-vote(aligned,tagger,maddog)`."""

    def __init__(self, members: Sequence[Extractor], *, soft: bool) -> None:
        super().__init__(members[0].options)
        self._members, self._soft = members, soft
        self.version = ",".join([self.version, *(member.version for member in members)])

    def extract(self, text: str, language: Language) -> list[Definition]:
        return self.extract_batch([(text, language)])[0]

    def extract_batch(self, texts: Sequence[tuple[str, Language]]) -> list[list[Definition]]:
        ballots = zip(*(member.extract_batch(texts) for member in self._members), strict=True)
        return [
            vote(text, own, soft=self._soft) for (text, _), own in zip(texts, ballots, strict=True)
        ]
