"""Immutable versions of the lists, and the pointer to the live one."""

from .array_files import Arrays as Arrays
from .entries import Entries as Entries
from .pointer import ListInfo as ListInfo
from .pointer import Pointer as Pointer
from .pointer import Release as Release
from .pointer import UpdateFailures as UpdateFailures
from .segments import Derived as Derived
from .segments import Segment as Segment
from .snapshot import Snapshot as Snapshot
from .watchlist import Watchlist as Watchlist
