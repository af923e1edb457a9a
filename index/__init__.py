"""What is stored, and the readers that fill it."""
