"""Character encoders that give CLSL its logits."""
