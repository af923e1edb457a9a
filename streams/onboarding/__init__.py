"""Kept customers and reviews on Kafka: their journals, and their part in the screening worker."""

from .journals import Relay
from .worker_part import Onboarding

__all__ = ["Onboarding", "Relay"]
