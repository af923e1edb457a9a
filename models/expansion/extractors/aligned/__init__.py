"""The default extractor: many patterns propose, and alignment chooses the boundary."""
