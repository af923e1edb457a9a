"""Read documents, glossaries and dictionaries from files and folders."""

from .material import Material, Refusal
from .reading import document_ids, read_documents, read_material

__all__ = ["Material", "Refusal", "document_ids", "read_documents", "read_material"]
