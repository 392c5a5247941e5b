"""The study's measure, or another figure, against one of its axes."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from pqvp.plots import style
from pqvp.report.columns import RATE, interval_of
from pqvp.report.findings import Findings, grouped
from pqvp.report.plots import rows, scatter, wording
from pqvp.report.plots.encoding import (
    MOST_PANELS,
    VARIANT,
    Dimension,
    Panel,
    choice,
    contests_of,
    encode,
    tied_to,
)
from pqvp.report.plots.frame import AbsentError, clock_note
from pqvp.report.plots.scales import Ruler
from pqvp.report.points import Point

_MOST_ROWS = 30
_MOST_ROWS_OF_ALL_PANELS = 80
_LANE_INCHES = 0.15
_LANES = 0.8
"""The part of a row's height over which its marks are spread."""


def draw(findings: Findings, title: str, *, axis: str, key: str = "") -> Figure:
    key = key or findings.measure
    swept = [point for point in findings.points if axis == VARIANT or axis in point.choices]
    if axis == RATE:
        variants = grouped(swept, lambda point: point.cells.get("variant")).values()
        moving = (each for each in variants if len({point.figure(axis) for point in each}) > 1)
        swept = [point for each in moving for point in each] or swept
    drawn = [point for point in swept if point.run and key in point.cells]
    if not drawn:
        raise AbsentError("no point on this axis has a value to plot")
    notes = []
    if tied := tied_to(axis, swept):
        notes.append(wording.plain(f"Swept together with it: {', '.join(tied)}.", 110))
    if len(swept) < len(findings.points):
        names = ", ".join(dict.fromkeys(point.name for point in swept))
        notes.append(wording.plain(f"Only the variants that sweep it: {names}.", 110))
    if key.endswith(("_ns", "_per_second")):
        notes.append(clock_note(findings))
    is_numeric = Dimension((axis,), swept).is_numeric
    return (_draw_lines if is_numeric else _draw_rows)(
        findings, title, axis, key, swept, drawn, notes
    )


def _draw_lines(
    findings: Findings,
    title: str,
    axis: str,
    key: str,
    swept: list[Point],
    drawn: list[Point],
    notes: list[str],
) -> Figure:
    across, up = findings.column(axis), findings.column(key)

    def x_of(point: Point) -> float:
        return (point.figure(axis) or 0) / across.scale

    places = {point: (x_of(point), (point.figure(up.key) or 0) / up.scale) for point in drawn}
    contests = contests_of(findings)
    groups = _groups_along(axis, drawn, contests)
    encoding = encode(findings, drawn, placed=[axis], groups=groups)
    # A study that ranks each value apart still asks how the figure moves with it.
    lines_of = groups if axis in (RATE, *findings.study.pareto_per) else contests
    failed = [(encoding.panel_for(point), point) for point in swept if point not in places]
    best = max if findings.objectives.get(up.key) == "max" else min

    intervals = {point: half for point in drawn if (half := point.figure(interval_of(key)))}

    def extras(axes: Axes, panel: Panel) -> scatter.Extras:
        for point in filter(intervals.get, panel.points):
            (x, y), half = places[point], intervals[point] / up.scale
            axes.vlines(x, y - half, y + half, color=encoding.colour_of(point), lw=1, zorder=1)
        lines = []
        for points in grouped(panel.points, lambda p: (lines_of[p], encoding.look_of(p))).values():
            corners = [
                best(places[each] for each in [p for p in at if p.is_valid] or at)
                for at in grouped(points, x_of).values()
            ]
            look = encoding.colour_of(points[0]), encoding.line_of(points[0])
            lines += [scatter.Line(sorted(corners), *look)] if len(corners) > 1 else []
        return scatter.Extras(lines, failed=grouped((p for at, p in failed if at is panel), x_of))

    if encoding.hidden:
        notes.insert(0, "Each line joins the best points of one colour and shape.")
    if len({(groups[each], contests[each]) for each in drawn}) > len({*groups.values()}):
        notes.insert(0, "Each value on this axis is ranked separately.")
    if any(panel for panel, _ in failed):
        is_overloaded = any(point.cells.get("workload.overloaded") for _, point in failed)
        why = "is overloaded, or has no result" if is_overloaded else "has no result"
        notes.append(f"A red triangle on the upper edge marks a point that {why}.")
    if intervals:
        notes.append("Bars are 95% confidence intervals.")
    xs = sorted({x_of(point) for point in swept})
    doubles = len(xs) > 2 and all(b >= 1.9 * a for a, b in pairwise(xs))
    is_log = doubles or (None if len(xs) > 2 else False)
    rulers = (
        Ruler(across.heading, lambda _: xs, is_log=is_log, is_setting=True),
        Ruler(up.heading, from_zero=True),
    )
    return scatter.plot(findings, title, encoding, places, rulers, extras=extras, notes=notes)


def _groups_along(
    axis: str, points: Sequence[Point], contests: dict[Point, str]
) -> dict[Point, str]:
    """Contests that only this axis parts share their panels, in which x keeps them apart."""
    moving = {axis, *tied_to(axis, points)}
    others = {key: None for point in points for key in point.choices if key not in moving}
    merged = {contests[point]: frozenset([contests[point]]) for point in points}
    for series in Dimension((VARIANT, *others), points).groups.values():
        names = frozenset[str]().union(*(merged[contests[point]] for point in series))
        merged |= dict.fromkeys(names, names)
    shared = {
        names: ", ".join(
            part for part in name.split(", ") if all(part in each.split(", ") for each in names)
        )
        for name, names in merged.items()
    }
    if len({*shared.values()} - {""}) < len(shared):
        shared = {names: " or ".join(sorted(names)) for names in shared}
    return {point: shared[merged[contests[point]]] for point in points}


def _draw_rows(
    findings: Findings,
    title: str,
    axis: str,
    key: str,
    swept: list[Point],
    drawn: list[Point],
    notes: list[str],
) -> Figure:
    column, contests = findings.column(key), contests_of(findings)
    values = grouped(swept, lambda point: choice(point, axis) or "")
    names = dict(zip(values, wording.distinct_texts(values, 50), strict=True))
    # A value has a row in each contest that it takes part in, or else one for its failure.
    groups = [
        (names[value], each)
        for value, points in values.items()
        for each in grouped((p for p in points if p.run), contests.__getitem__).values() or [points]
    ]
    if len(groups) > _MOST_ROWS:
        notes.insert(0, f"The first {_MOST_ROWS} of {len(groups):,} rows.")
    table = rows.arrange(findings, groups[:_MOST_ROWS], lambda row: row[1][0], lambda row: row[0])
    row_of = {point: row for row, (_, points) in table.places.items() for point in points}
    drawn = [point for point in drawn if point in row_of]
    if not drawn:
        raise AbsentError(f"none of its first {_MOST_ROWS} values has a result")
    encoding = encode(
        findings,
        drawn,
        placed=[axis],
        groups=dict.fromkeys(drawn, ""),
        most_panels=min(MOST_PANELS, _MOST_ROWS_OF_ALL_PANELS // len(table)),
    )
    places: dict[Point, tuple[float, float]] = {}
    most_lanes = 1
    for panel in encoding.panels:
        for row, points in grouped(panel.points, row_of.__getitem__).items():
            lanes = list(grouped(points, encoding.look_of).values())
            most_lanes = max(most_lanes, len(lanes))
            for lane, members in enumerate(lanes):
                y = row + _LANES * ((lane + 0.5) / len(lanes) - 0.5)
                places |= {p: ((p.figure(column.key) or 0) / column.scale, y) for p in members}

    tallest = table.pitch * _MOST_ROWS_OF_ALL_PANELS / len(table) / len(encoding.panels)
    table = replace(table, pitch=max(table.pitch, min(_LANE_INCHES * most_lanes, tallest)))

    def extras(axes: Axes, _: Panel) -> scatter.Extras:
        across = axes.get_yaxis_transform()
        for row, (_name, points) in table.places.items():
            axes.axhspan(row - 0.44, row + 0.44, color="#F4F4F4", lw=0, zorder=0)
            if not any(point in places for point in points):
                status = points[0].cells["status"]
                text = f"{wording.numbered(points, 2)[0]} {'unknown' if status == 'ok' else status}"
                look = {"color": style.FAILURE_COLOUR, "size": rows.SIZE, "va": "center"}
                axes.text(0.01, row, text, look, transform=across)
        return scatter.Extras()

    def remark(point: Point) -> str:
        is_sparse = len(drawn) <= len(table) and point.is_valid
        return f": {column.quantity(point.figure(column.key))}" if is_sparse else ""

    rulers = Ruler(column.heading, from_zero=True), table
    notes = [*table.notes, *notes]
    return scatter.plot(
        findings,
        title,
        encoding,
        places,
        rulers,
        extras=extras,
        notes=notes,
        remark=remark,
        has_dashes=False,
    )
