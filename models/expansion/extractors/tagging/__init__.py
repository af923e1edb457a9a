"""What the extractors that tag words have in common."""
