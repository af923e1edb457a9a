"""Settings from ACROSTREAM_* variables, one module for each part of the product."""
