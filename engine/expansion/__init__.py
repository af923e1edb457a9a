"""The steps of expanding a batch of documents."""
