"""The library API."""
