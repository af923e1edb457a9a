"""OFAC's SDN and non-SDN lists as CSV: a main file and its companions, none with a header."""

import re
from collections.abc import Iterator
from pathlib import Path

from ..customer_files.columns import party_type
from ..files.delimited import delimited_rows
from ..files.rows import Cells
from ..files.source import Source, open_source
from .entries import Entry, every_row
from .ofac_remarks import add_remarks

_COMPANIONS = {
    "sdn": {"aliases": "alt", "addresses": "add", "comments": "sdn_comments"},
    "cons_prim": {"aliases": "cons_alt", "addresses": "cons_add", "comments": "cons_comments"},
}
_WIDTHS = {"main": 12, "aliases": 5, "addresses": 6, "comments": 2}
_EMPTY = "-0-"
_REMARKS_CUT_AT = 1000
_FIRST_ROW = re.compile(r'"?\d+"?([,;\t|]).*-0-')


def is_ofac_csv(source: Source) -> bool:
    """Say whether the first line is a numbered row with OFAC's mark for an empty cell."""
    return _FIRST_ROW.match(source.head) is not None


def ofac_list_name(path: Path) -> str:
    """The two lists have the same columns, so only the file's name tells them apart."""
    name = path.name.lower()
    return "ofac-non-sdn" if re.search(r"cons(?![a-z])|consolidated|non.?sdn", name) else "ofac-sdn"


def companions(path: Path) -> dict[str, Path]:
    """Find the files beside a main file, in any case. `2024-sdn.csv` takes `2024-alt.csv`."""
    main = "cons_prim" if ofac_list_name(path) == "ofac-non-sdn" else "sdn"
    name = _plain_name(path)
    if main not in name or not path.is_file():
        return {}
    # A file packed like the main one comes last, and so wins.
    siblings = sorted(path.parent.iterdir(), key=lambda other: other.suffix == path.suffix)
    beside = {_plain_name(other): other for other in siblings}
    wanted = {role: name.replace(main, stem) for role, stem in _COMPANIONS[main].items()}
    return {role: beside[other] for role, other in wanted.items() if other in beside}


def _plain_name(path: Path) -> str:
    return path.name.lower().removesuffix(".gz")


def read_ofac_csv(source: Source, path: Path) -> Iterator[Entry]:
    """Yield the entries of a main file, completed from the companions beside it."""
    entries: list[Entry] = []
    remarks: dict[str, str] = {}
    for line, values in _rows(source, "main"):
        number, name, kind, programs, _, call_sign, _, _, _, flag, _, remark = values
        entry = Entry(number, f"{source.name}, line {line}", names=[name])
        entry.type = party_type(kind) if kind else "organization"
        entry.add_programs(*programs.strip("[]").split("] ["))
        entry.add_identifier(call_sign, "Call Sign")
        entry.add_countries(flag)
        entries.append(entry)
        remarks[number] = f"{remarks[number]}; {remark}" if number in remarks else remark
    by_id = {entry.id: entry for entry in entries}
    found = companions(path)
    for role, companion in found.items():
        with open_source(companion) as other:
            for line, values in _rows(other, role):
                if values[0] not in by_id:
                    raise other.error(
                        f"line {line} belongs to entry {values[0]}, which {source.name} lacks: "
                        "that file is truncated, or the two are from different releases"
                    )
                if role == "aliases":
                    by_id[values[0]].aliases.append(values[3])
                elif role == "addresses":
                    by_id[values[0]].add_countries(values[4].removeprefix("Region: "))
                else:
                    # The cut falls anywhere; a shorter text lost the space at which it fell.
                    gap = " " * (len(remarks[values[0]]) < _REMARKS_CUT_AT)
                    remarks[values[0]] += gap + values[1]
    _tell_missing(source, found, remarks)
    for number, remark in remarks.items():
        add_remarks(by_id[number], remark)
    yield from entries


def _tell_missing(source: Source, found: dict[str, Path], remarks: dict[str, str]) -> None:
    if "aliases" not in found:
        source.notify("no alias file (alt.csv) is beside it, so its strong aliases are NOT loaded")
    if "addresses" not in found:
        source.notify("no address file (add.csv) is beside it, so most countries are not loaded")
    cut = sum(len(remark) >= _REMARKS_CUT_AT - 1 for remark in remarks.values())
    if cut and "comments" not in found:
        source.notify(f"no comments file is beside it, so {cut} long remarks lack their ends")


def _rows(source: Source, role: str) -> Iterator[Cells]:
    first = re.match(r'"?\d+"?([,;\t|])', source.head)
    width = _WIDTHS[role]
    empty = True
    for line, values in every_row(
        source, delimited_rows(source.lines(), first[1] if first else ",")
    ):
        if values[0] == "\x1a":
            continue
        if len(values) != width or not values[0].isdigit():
            raise source.error(f"line {line} {_fault(values, role, empty)}")
        empty = False
        yield Cells(line, ["" if value == _EMPTY else value for value in values])
    if empty and role in ("aliases", "addresses"):
        raise source.error(f"the file of {role} is empty")


def _fault(values: list[str], role: str, is_first: bool) -> str:
    count, width = len(values), _WIDTHS[role]
    if not values[0].isdigit():
        return "does not start with an entry's number, so this is not OFAC's CSV"
    if count > width:
        return f"has {count} columns and OFAC's layout has {width}: column {width + 1} is unknown"
    if is_first and role == "main" and count in _WIDTHS.values():
        return "is from a companion file; load sdn.csv or cons_prim.csv, which picks it up"
    return f"is truncated: it has {count} of OFAC's {width} columns"
