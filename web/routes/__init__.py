"""The routes of acrostream's own API."""
