"""What is stored, and the readers that fill it. Private: it may change in any release."""
