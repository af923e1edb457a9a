"""Show an evaluation of screening: as a table, a plot, and a file of every case."""

from collections import Counter
from collections.abc import Callable, Generator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import orjson
from rich import box
from rich.table import Table
from rich.text import Text

from ..engine.screening.evaluation import Case, Outcome, Rates, rates
from ..schemas.matches import MatchEvent
from .output import console, plain

_PLOT_STEP = 0.005
_LINE_STYLES = ("-", "--", ":")


def count_cases(cases: Sequence[Case]) -> dict[str, dict[str, int]]:
    """Count the cases behind each figure, by measure and kind."""
    return {
        "recall": Counter(case.kind for case in cases if case.expected),
        "alert_rate": Counter(case.kind for case in cases if not case.expected),
    }


def print_rates(
    rows: Sequence[Rates],
    counts: Mapping[str, Mapping[str, int]],
    review: float,
    versions: Mapping[str, str],
) -> None:
    """Print a row for each kind of case and a column for each threshold."""
    table = Table(box=box.SIMPLE_HEAD, pad_edge=False, collapse_padding=True)
    table.add_column("Percent, at threshold", overflow="fold")
    table.add_column("Cases", justify="right")
    for row in rows:
        in_use = row.threshold == review
        heading = f"{row.threshold:g}{'*' if in_use else ''}"
        table.add_column(heading, justify="right", no_wrap=True, style="bold" if in_use else "")
    for measure, title in (("recall", "Recall"), ("alert_rate", "Alert rate")):
        if counts[measure]:
            table.add_row(Text(title, "bold"))
        for kind, count in sorted(counts[measure].items()):
            shares = [f"{100 * getattr(row, measure)[kind]:.1f}" for row in rows]
            table.add_row(plain(f" {kind}"), str(count), *shares)
    console.print(table)
    console.print("* the review threshold in use")
    for name, version in versions.items():
        console.print(f"{name.replace('_', ' ')} {version}")


@contextmanager
def details_writer(path: Path | None) -> Generator[Callable[[Outcome, MatchEvent, float], None]]:
    """Yield a function that records one case, or does nothing if there is no file."""
    if path is None:
        yield lambda _outcome, _event, _review: None
        return
    with path.open("wb") as file:

        def write(outcome: Outcome, event: MatchEvent, review: float) -> None:
            record, kind, expected = outcome.case
            row = {
                **record.model_dump(exclude_defaults=True, exclude={"metadata"}),
                "kind": kind,
                "expected": sorted(expected),
                "correct": (outcome.score >= review) == bool(expected),
                "event": event.model_dump(),
            }
            file.write(orjson.dumps(row, option=orjson.OPT_APPEND_NEWLINE))

        yield write


def draw(outcomes: Sequence[Outcome], lowest: float, review: float, path: Path) -> None:
    """Plot recall against the alert rate of all clean records, and both against the threshold."""
    from matplotlib.figure import Figure

    steps = range(int((1 - lowest) / _PLOT_STEP))
    lines = sorted({review, *(round(lowest + _PLOT_STEP * step, 4) for step in steps)})
    rows, in_use = rates(outcomes, lines), lines.index(review)
    clean = [outcome.score for outcome in outcomes if not outcome.case.expected]
    panels: list[tuple[str, str, list[float]]] = []
    if clean and rows[0].recall:
        alerts = [100 * sum(score >= line for score in clean) / len(clean) for line in lines]
        panels.append(("recall", "Alerts on all clean records (%)", alerts))
    panels += [(m, "Threshold", lines) for m in ("recall", "alert_rate") if getattr(rows[0], m)]
    figure: Any = Figure(figsize=(5 * len(panels), 4.5), layout="constrained")
    for number, (measure, across, xs) in enumerate(panels, start=1):
        axes = figure.add_subplot(1, len(panels), number)
        kinds: list[str] = list(getattr(rows[0], measure))
        for at, kind in enumerate(kinds):
            ys = [100 * getattr(row, measure)[kind] for row in rows]
            style = _LINE_STYLES[at // 10 % len(_LINE_STYLES)]
            axes.plot(xs, ys, linestyle=style, marker="o", markevery=[in_use])
        axes.set(xlabel=across, ylabel=f"{measure.replace('_', ' ').capitalize()} (%)")
        axes.set_ylim(bottom=0)
        axes.grid(alpha=0.3)
        for label in axes.legend(axes.lines, kinds, fontsize="small").get_texts():
            label.set_parse_math(False)
    figure.suptitle(f"Dots mark the review threshold, {review:g}", fontsize="medium")
    figure.savefig(path, dpi=110)
