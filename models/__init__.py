"""Pure computation: no store and no broker."""
