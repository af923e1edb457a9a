"""What screening from a store adds: dismissals, the review queue and monitored customers."""

from .desk import Desk as Desk
from .filing import Erasure as Erasure
from .findings import Finding as Finding
from .rescreening import Rescreener as Rescreener
