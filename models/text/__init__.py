"""Text handling that keeps offsets into the original."""
