"""Faust apps and agents, delivery and metrics. Private: it may change in any release."""
