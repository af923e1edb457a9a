"""Invented customers and documents, so that a new stack has something to show."""
