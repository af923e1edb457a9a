"""The HTTP API and the review page. Private: it may change in any release."""
