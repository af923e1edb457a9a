"""yente's matching API, for clients that were written against it."""

from .routes import router as router
