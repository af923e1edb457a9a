"""Compare names: by their words, and as acronyms of one another."""
