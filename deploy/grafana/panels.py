"""The few kinds of panel that the dashboards use, and their common frame."""

from collections.abc import Mapping, Sequence
from string import ascii_uppercase
from typing import TypeVar, cast

from grafana_foundation_sdk.builders import (
    bargauge,
    common,
    dashboard,
    prometheus,
    stat,
    timeseries,
)
from grafana_foundation_sdk.models import common as options
from grafana_foundation_sdk.models import dashboard as models

Panel = stat.Panel | timeseries.Panel | bargauge.Panel
Queries = Mapping[str, str]
"""PromQL by the legend of its series."""

_Panel = TypeVar("_Panel", stat.Panel, timeseries.Panel, bargauge.Panel)

DATASOURCE = options.DataSourceRef(type_val="prometheus", uid="${datasource}")
_COLUMNS = 24
_TAG = "acrostream"


def _filled(
    panel: _Panel, title: str, description: str, unit: str, queries: Queries, *, instant: bool
) -> _Panel:
    for letter, (legend, expression) in zip(ascii_uppercase, queries.items(), strict=False):
        query = prometheus.Dataquery().ref_id(letter).expr(expression).legend_format(legend)
        panel.with_target((query.instant() if instant else query.range()).datasource(DATASOURCE))
    return panel.title(title).description(description).unit(unit).datasource(DATASOURCE).min(0)


def _steps(base: str, steps: Mapping[float, str]) -> dashboard.ThresholdsConfig:
    colours = [(None, base), *steps.items()]
    return (
        dashboard.ThresholdsConfig()
        .mode(models.ThresholdsMode.ABSOLUTE)
        .steps([models.Threshold(value=value, color=colour) for value, colour in colours])
    )


def _latest() -> common.ReduceDataOptions:
    return common.ReduceDataOptions().calcs(["lastNotNull"])


def figure(
    title: str,
    description: str,
    unit: str,
    queries: Queries,
    *,
    colour: str = "text",
    steps: Mapping[float, str] | None = None,
) -> stat.Panel:
    """Show each series' present value. From each of `steps` on, it takes that colour."""
    named = len(queries) > 1 or any("{{" in legend for legend in queries)
    text = options.BigValueTextMode
    return (
        _filled(stat.Panel(), title, description, unit, queries, instant=True)
        .height(4)
        .reduce_options(_latest())
        .graph_mode(options.BigValueGraphMode.NONE)
        .text_mode(text.VALUE_AND_NAME if named else text.VALUE)
        .thresholds(_steps(colour, steps or {}))
    )


def labels(title: str, description: str, queries: Queries) -> stat.Panel:
    """Show the legends alone, as for a version."""
    return figure(title, description, "none", queries).text_mode(options.BigValueTextMode.NAME)


def bars(title: str, description: str, unit: str, queries: Queries) -> bargauge.Panel:
    """Compare the present values of several series."""
    return (
        _filled(bargauge.Panel(), title, description, unit, queries, instant=True)
        .height(8)
        .reduce_options(_latest())
        .orientation(options.VizOrientation.HORIZONTAL)
        .display_mode(options.BarGaugeDisplayMode.BASIC)
        .thresholds(_steps("blue", {}))
    )


def graph(
    title: str, description: str, unit: str, queries: Queries, *, stacked: bool = False
) -> timeseries.Panel:
    """Plot series over time."""
    stacking = options.StackingMode.NORMAL if stacked else options.StackingMode.NONE
    legend = common.VizLegendOptions().show_legend(True)
    return (
        _filled(timeseries.Panel(), title, description, unit, queries, instant=False)
        .height(8)
        .fill_opacity(30 if stacked else 0)
        .stacking(common.StackingConfig().mode(stacking))
        .legend(
            legend.display_mode(options.LegendDisplayMode.LIST).placement(
                options.LegendPlacement.BOTTOM
            )
        )
        .tooltip(
            common.VizTooltipOptions()
            .mode(options.TooltipDisplayMode.MULTI)
            .sort(options.SortOrder.DESCENDING)
        )
    )


def assemble(
    title: str, description: str, since: str, sections: Mapping[str, Sequence[Sequence[Panel]]]
) -> models.Dashboard:
    """Lay out sections of lines. The panels of a line share its width evenly."""
    board = (
        dashboard.Dashboard(title)
        .uid(f"{_TAG}-{title.lower().replace(' ', '-')}")
        .description(description)
        .tags([_TAG])
        .time(f"now-{since}", "now")
        .refresh("30s")
        .tooltip(models.DashboardCursorSync.CROSSHAIR)
        .link(
            dashboard.DashboardLink("Dashboards")
            .type(models.DashboardLinkType.DASHBOARDS)
            .tags([_TAG])
            .include_vars(True)
        )
        .with_variable(
            dashboard.DatasourceVariable("datasource").label("Data source").type("prometheus")
        )
        .with_variable(dashboard.AdHocVariable("filters").label("Filters").datasource(DATASOURCE))
    )
    for heading, lines in sections.items():
        board.with_row(dashboard.Row(heading))
        for line in lines:
            for panel in line:
                board.with_panel(panel.span(_COLUMNS // len(line)))
    built = board.build()
    for link in built.links or []:
        # The builder's default hides it in a menu.
        link.placement = cast(str, None)
    for number, panel in enumerate(built.panels or [], 1):
        panel.id_val = number
    return built
