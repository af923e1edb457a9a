"""Faust apps and agents, delivery and metrics."""
