"""Read documents, glossaries and dictionaries from files and folders."""

from .material import Material as Material
from .material import Refusal as Refusal
from .reading import document_ids as document_ids
from .reading import read_documents as read_documents
from .reading import read_material as read_material
