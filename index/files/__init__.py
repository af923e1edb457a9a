"""Read files as people save them: any usual compression, encoding and layout."""

from .encodings import decode_text
from .json_rows import read_json_rows
from .rows import Notify, RefusedRow, Row, column_key
from .source import open_binary, open_text
from .tables import read_rows, read_table

__all__ = [
    "Notify",
    "RefusedRow",
    "Row",
    "column_key",
    "decode_text",
    "open_binary",
    "open_text",
    "read_json_rows",
    "read_rows",
    "read_table",
]
