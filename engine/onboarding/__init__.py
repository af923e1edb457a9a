"""What screening from a store adds: dismissals, the review queue and monitored customers."""

from .desk import Desk
from .filing import Erasure
from .findings import Finding
from .rescreening import Rescreener

__all__ = ["Desk", "Erasure", "Finding", "Rescreener"]
