"""The flat arrays of a segment of the lists, which processes share and a change mostly reuses."""
