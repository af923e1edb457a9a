"""Checks and repairs that read the topics: reconciliation and dead letters."""
