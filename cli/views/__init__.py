"""How results look: tables and lines for people, CSV, and plots."""
