"""Character alignment of short forms with long forms: PDA, CLSL and their decoders."""

from .aligner import Aligner
from .options import METHODS as METHODS
from .pairs import Alignment
from .scored_forms import ScoredForms as ScoredForms

__all__ = ["Aligner", "Alignment"]
