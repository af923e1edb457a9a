"""From a disambiguator's preference among senses to the probability that each is right."""

from collections.abc import Sequence

from .senses import Sense


def confidences(short: str, senses: Sequence[Sense], preferences: Sequence[float]) -> list[float]:
    """Allow for the right sense being one that the index lacks."""
    return [0.9 * preference for preference in preferences]
