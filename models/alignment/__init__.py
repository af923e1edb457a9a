"""Character alignment of short forms with long forms: PDA, CLSL and their decoders."""

from ..alignment_options import METHODS as METHODS
from .aligner import Aligner
from .pairs import Alignment
from .scored_forms import ScoredForms as ScoredForms

__all__ = ["Aligner", "Alignment"]
