"""The review queue and the decision log."""

from .decisions import ConflictError, DecisionLog, UnknownAlertError
from .queue import ReviewQueue

__all__ = ["ConflictError", "DecisionLog", "ReviewQueue", "UnknownAlertError"]
