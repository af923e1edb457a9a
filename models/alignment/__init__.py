"""Character alignment of short forms with long forms: PDA, CLSL and their decoders."""

from .aligner import Aligner
from .model import chance_log_probability
from .options import METHODS
from .pairs import Alignment
from .pda import pda_positions
from .scored_forms import ScoredForms

__all__ = [
    "METHODS",
    "Aligner",
    "Alignment",
    "ScoredForms",
    "chance_log_probability",
    "pda_positions",
]
