"""The study's measure against one of its axes."""

from collections.abc import Sequence
from itertools import pairwise

from matplotlib.figure import Figure

from pqvp.plots import marks, style
from pqvp.report.findings import Findings, grouped
from pqvp.report.points import Point, describe

VARIANT = "variant"

_MOST_ROWS = 30
_MOST_TICKS = 10
_MOST_MARKS = 100


def draw(findings: Findings, title: str, *, axis: str) -> Figure:
    swept = [point for point in findings.points if axis == VARIANT or axis in point.choices]
    drawn = [point for point in swept if point.run and findings.measure in point.cells]
    if not drawn:
        raise marks.AbsentError("no point on this axis has the figure")
    is_numeric = all(point.figure(axis) is not None for point in swept)
    return (_draw_lines if is_numeric else _draw_rows)(findings, title, axis, swept, drawn)


def _draw_lines(
    findings: Findings, title: str, axis: str, swept: list[Point], drawn: list[Point]
) -> Figure:
    across, up = findings.column(axis), findings.column(findings.measure)

    def x_of(point: Point) -> float:
        return (point.figure(axis) or 0) / across.scale

    def place(point: Point) -> tuple[float, float]:
        return x_of(point), (point.figure(up.key) or 0) / up.scale

    ignored = {axis, *tied_to(axis, drawn)}
    groups = grouped(
        drawn,
        lambda point: (
            point.cells.get(VARIANT),
            *(each for each in point.choices.items() if each[0] not in ignored),
        ),
    )
    notes = _notes(findings, swept, drawn)
    if len(groups) <= marks.MOST_SERIES:
        series = marks.as_series((describe(points), points) for points in groups.values())
        lines = [(each.colour, sorted(map(place, each.points))) for each in series]
    else:
        series = marks.broad_series(drawn)
        best = max if findings.objectives.get(up.key) == "max" else min
        by_x = grouped((point for point in drawn if point.is_valid), x_of).values()
        lines = [("#888888", sorted(best(map(place, points)) for points in by_x))]
        notes.insert(0, "The line joins the best valid point at each value.")
    if tied := sorted(ignored - {axis}):
        notes.insert(0, marks.plain(f"Moving with it: {', '.join(tied)}.", 110))
    failed = sorted({x_of(point) for point in swept if not point.run})
    if failed:
        notes.append("A red triangle above the plot marks a value at which a point has no figures.")
    keys = [each.key for each in series if len(series) > 1 or len(groups) > 1]
    figure, axes = marks.frame(findings, title, drawn, notes=notes, keys=keys)
    for colour, line in lines:
        axes.plot([x for x, _ in line], [y for _, y in line], color=colour, lw=1.1)
    for each in series:
        marks.scatter(axes, each, place, len(drawn))
    for x in failed[:: 1 + len(failed) // _MOST_MARKS]:
        # Above the axes, where it cannot be read as a figure.
        edge = axes.get_xaxis_transform()
        axes.text(x, 1, "▾", color=style.FAILURE_COLOUR, size=14, ha="center", transform=edge)
    xs = sorted({x_of(point) for point in swept})
    axes.update_datalim([(x, place(drawn[0])[1]) for x in xs])
    doubles = len(xs) > 2 and all(b >= 1.9 * a for a, b in pairwise(xs))
    marks.scale_axis(axes, "x", across.heading, xs if len(xs) > 2 else [0, 1], log=doubles)
    marks.scale_axis(axes, "y", up.heading, [place(point)[1] for point in drawn])
    if len(xs) <= _MOST_TICKS and ((xs[0] > 0 and doubles) or _are_apart(xs)):
        axes.set_xticks(xs)
        axes.set_xticks([], minor=True)
    return figure


def _draw_rows(
    findings: Findings, title: str, axis: str, swept: list[Point], drawn: list[Point]
) -> Figure:
    def value(point: Point) -> str:
        return point.name if axis == VARIANT else point.choices[axis]

    column = findings.column(findings.measure)
    groups = grouped(swept, value)
    rows = {name: row for row, name in enumerate(list(groups)[:_MOST_ROWS])}
    places = {
        point: ((point.figure(column.key) or 0) / column.scale, rows[value(point)])
        for point in drawn
        if value(point) in rows
    }
    if not places:
        raise marks.AbsentError(f"none of its first {_MOST_ROWS} values has the figure")
    notes = _notes(findings, swept, drawn)
    if len(rows) < len(groups):
        notes.append(f"The first {len(rows)} of {len(groups):,} values.")
    series = marks.broad_series(list(places))
    figure, axes = marks.frame(
        findings,
        title,
        drawn,
        notes=notes,
        keys=[each.key for each in series],
        height=marks.rows_height(len(rows)),
    )
    for each in series:
        marks.scatter(axes, each, places.__getitem__, len(places))
    for name, row in rows.items():
        if placed := [each for each in groups[name] if each in places]:
            figures = [each.figure(column.key) or 0 for each in placed if each.is_valid]
            least, most = min(figures, default=0), max(figures, default=0)
            span = f"{column.text(least)} to " if least != most else ""
            text = f" {span}{column.quantity(most)}" if figures else " not valid"
            style.label_bar_end(axes, row, max(places[each][0] for each in placed), text)
        else:
            status = groups[name][0].cells["status"]
            text = "unknown" if status == "ok" else str(status)
            axes.text(
                0.01,
                row,
                text,
                color=style.FAILURE_COLOUR,
                va="center",
                transform=axes.get_yaxis_transform(),
            )
    marks.label_rows(axes, list(rows))
    xs = [x for x, _ in places.values()]
    marks.scale_axis(axes, "x", column.heading, xs)
    if axes.get_xscale() == "log":
        axes.set_xlim(min(xs) / 1.5, max(xs) * (max(xs) / min(xs)) ** 0.35)
    elif min(xs) >= 0:
        axes.set_xlim(0, 1.35 * max(xs) or 1)
    return figure


def _notes(findings: Findings, swept: Sequence[Point], drawn: Sequence[Point]) -> list[str]:
    is_timed = findings.measure.endswith(("_ns", "_per_second"))
    notes = [" ".join(marks.hollow_note(drawn) + ([marks.CLOCK_NOTE] if is_timed else []))]
    if len(swept) < len(findings.points):
        names = ", ".join(dict.fromkeys(point.name for point in swept))
        notes.insert(0, marks.plain(f"Only the variants that sweep it: {names}.", 110))
    return notes


def tied_to(axis: str, points: Sequence[Point]) -> list[str]:
    """The other axes whose values pair off with this one's."""
    swept = [point.choices for point in points if axis in point.choices]

    def distinct(*axes: str) -> int:
        return len({tuple(each.get(name) for name in axes) for each in swept})

    others = [other for other in swept[0] if other != axis and all(other in each for each in swept)]
    return [other for other in others if distinct(axis) == distinct(other) == distinct(axis, other)]


def _are_apart(xs: Sequence[float]) -> bool:
    """Whether each can have a tick's label."""
    return all(b - a >= (xs[-1] - xs[0]) / (2 * _MOST_TICKS) for a, b in pairwise(xs))
