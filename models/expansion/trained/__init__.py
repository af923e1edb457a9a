"""What the techniques that `acrostream train` fits have in common."""
