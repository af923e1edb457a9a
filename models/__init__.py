"""Pure computation: no store and no broker. Only `alignment` and `expansion` have public names."""
