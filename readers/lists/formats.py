"""Tell a list's format from its content. A new format is one reader and one line here."""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from ..customer_files import columns
from ..files import Row
from ..files.json_rows import holds_json, json_rows
from ..files.source import Source
from ..files.tables import HeaderScore, has_header
from . import au, ftm, ofac_csv, opensanctions_csv, uk, us_csl, worldbank
from .ca import read_ca
from .entries import Entry
from .eu import read_eu
from .ofac_advanced import read_ofac_advanced
from .ofac_enhanced import enhanced_list_name, read_ofac_enhanced
from .ofac_xml import read_ofac_xml
from .own import read_own
from .plain_entries import PlainEntry
from .un import read_un
from .xml_records import root_tag


class Format(NamedTuple):
    """A reader, and the list's name where the format implies one."""

    read: Callable[[Source], Iterator[Entry | PlainEntry]]
    list_name: str | None = None
    publisher: str | None = None
    """Its key among the `entries` of `publishers.toml`."""


OWN = Format(read_own)

_BY_ROOT = {
    "CONSOLIDATED_LIST": Format(read_un, "un", "un"),
    "export": Format(read_eu, "eu", "eu"),
    "data-set": Format(read_ca, "ca", "ca"),
}
_OFAC_BY_ROOT = {
    "sdnList": read_ofac_xml,
    "sanctionsData": read_ofac_enhanced,
    "Sanctions": read_ofac_advanced,
}
_BY_HEADER: tuple[tuple[HeaderScore, Format], ...] = (
    (uk.uk_header, Format(uk.read_uk, "uk", "uk")),
    (us_csl.us_csl_header, Format(us_csl.read_us_csl, "us-csl")),
    (opensanctions_csv.header, Format(opensanctions_csv.read, None, "opensanctions")),
    (au.au_header, Format(au.read_au, "au", "au")),
    (worldbank.worldbank_header, Format(worldbank.read_worldbank, "worldbank", "worldbank")),
)
_WEB_PAGE_ROOTS = ("html", "head", "body", "script", "meta", "title", "h1", "div", "p")


def recognise(source: Source, path: Path) -> Format:
    """Return the format. What no publisher's layout fits is read as a user's own list."""
    if not source.is_workbook:
        if not source.head.strip("\x1a\r\n"):
            empty_main = path.name.lower().startswith(("sdn.", "cons_prim."))
            return Format(_no_entries, ofac_csv.ofac_list_name(path) if empty_main else None)
        if holds_json(source):
            rows = (row for row in islice(json_rows(source), 20) if isinstance(row, Row))
            return Format(ftm.read_ftm) if any(ftm.is_ftm(row.fields) for row in rows) else OWN
        if root := root_tag(source):
            return _xml_format(source, path, root)
        if ofac_csv.is_ofac_csv(source) and not has_header(source, columns.header_score):
            name = ofac_csv.ofac_list_name(path)
            return Format(partial(ofac_csv.read_ofac_csv, path=path), name, "ofac")
    return next((found for header, found in _BY_HEADER if has_header(source, header)), OWN)


def _no_entries(_: Source) -> Iterator[Entry]:
    return iter(())


def _xml_format(source: Source, path: Path, root: str) -> Format:
    if "<!ENTITY" in source.head:
        raise source.error("it declares XML entities, and entity expansion is refused")
    if root in _OFAC_BY_ROOT and (root != "Sanctions" or "DateOfIssue" in source.head):
        name = enhanced_list_name(source) or ofac_csv.ofac_list_name(path)
        return Format(_OFAC_BY_ROOT[root], name, "ofac")
    if root.lower() in _WEB_PAGE_ROOTS:
        raise source.error("it is an HTML page, not a list")
    if root not in _BY_ROOT:
        raise source.error(
            f"XML with the root <{root}> is not a known list. Known are those of OFAC, the UN, "
            "the EU and Canada"
        )
    return _BY_ROOT[root]
