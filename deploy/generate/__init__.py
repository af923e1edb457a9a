"""Files that are made from the code. `make generate` writes them, and a test finds drift."""
