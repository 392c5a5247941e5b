"""One figure against another, with the Pareto front and the constraints."""

from typing import Any

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from pqvp.captions import counted
from pqvp.plots import marks, style
from pqvp.report.columns import JOB_TIME, Column
from pqvp.report.findings import Findings, grouped
from pqvp.report.points import Point

_MOST_LABELS = 16
_MOST_RINGS = 60
_LONGEST_LABEL = 56


def draw_area(findings: Findings, title: str) -> Figure:
    if findings.area is None:
        raise marks.AbsentError(
            "every point's area is unknown; it needs Yosys and an accelerator"
            if findings.study.wants_area
            else "area was not asked for; add `area: true` to a study"
        )
    latency = findings.measure if findings.measure.endswith("_ns") else JOB_TIME
    return _draw(findings, title, findings.column(findings.area), findings.column(latency))


def draw_objectives(findings: Findings, title: str) -> Figure:
    first, second, *_ = map(findings.column, findings.objectives)
    return _draw(findings, title, second, first)


def _draw(findings: Findings, title: str, across: Column, up: Column) -> Figure:
    places = {
        point: (x / across.scale, y / up.scale)
        for point in findings.finished
        if (x := point.figure(across.key)) is not None and (y := point.figure(up.key)) is not None
    }
    if not places:
        raise marks.AbsentError(f"no point has both {across.name} and {up.name}")
    drawn = list(places)
    series = marks.broad_series(drawn)
    keys = [each.key for each in series]
    front = [point for point in findings.front if point in places]
    is_plane = {across.key, up.key} == findings.objectives.keys()
    ring: dict[str, Any] = {"marker": "o", "mfc": "none", "mew": 0.8, "color": "black", "ls": ""}
    ring["markersize"] = 12 if len(front) <= _MOST_RINGS else 5
    if front:
        keys.append((Line2D([], [], **ring), "on the Pareto front"))
    notes = [" ".join([*marks.hollow_note(drawn), marks.CLOCK_NOTE])]
    if unknown := len(findings.finished) - len(drawn):
        notes.append(f"Left out, since a figure is unknown: {counted(unknown, 'point')}.")
    figure, axes = marks.frame(findings, title, drawn, notes=notes, keys=keys, height=4.6)
    for each in series:
        marks.scatter(axes, each, places.__getitem__, len(drawn))
    for points in findings.fronts.values():
        if corners := sorted({places[point] for point in points if point in places}):
            axes.plot(*zip(*corners, strict=True), **ring)
        if corners and is_plane:
            steps = "steps-post" if findings.objectives[across.key] == "min" else "steps-pre"
            axes.plot(*zip(*corners, strict=True), drawstyle=steps, color="#888", lw=1, zorder=1)
    xs, ys = map(list, zip(*places.values(), strict=True))
    xs += _mark_limits(axes, findings, across, is_upright=True)
    ys += _mark_limits(axes, findings, up, is_upright=False)
    axes.margins(0.1)
    marks.scale_axis(axes, "x", across.heading, xs)
    marks.scale_axis(axes, "y", up.heading, ys)
    _label(figure, front, places)
    return figure


def _mark_limits(axes: Axes, findings: Findings, column: Column, is_upright: bool) -> list[float]:
    limits = [each for each in findings.study.constraints if each.column == column.key]
    for each in limits:
        at = each.limit / column.scale
        (axes.axvline if is_upright else axes.axhline)(
            at, color=style.FAILURE_COLOUR, ls="--", lw=1
        )
        axes.annotate(
            f"{each.relation} {column.quantity(each.limit)}",
            (at, 1) if is_upright else (1, at),
            (0, 3),
            xycoords=axes.get_xaxis_transform() if is_upright else axes.get_yaxis_transform(),
            textcoords="offset points",
            ha="center" if is_upright else "right",
            color=style.FAILURE_COLOUR,
            size=9,
        )
    return [each.limit / column.scale for each in limits]


def _label(figure: Figure, front: list[Point], places: dict[Point, tuple[float, float]]) -> None:
    """The front, and the lowest point too, since a reader will ask what it is."""
    lowest = min(places, key=lambda point: (not point.is_valid, *places[point][::-1]))
    spots = grouped([*front[:_MOST_LABELS], lowest], places.__getitem__)
    labels = []
    for place, (point, *_) in spots.items():
        short = f"#{point.number}"
        # A variant's own axes come last, and say most about it.
        own = [f"{axis}={text}" for axis, text in point.choices.items()][-1:]
        longer = [point.label, ", ".join([point.name, *own]) if point.name else ""]
        texts = [f"{short} {text}" for text in longer if 0 < len(text) <= _LONGEST_LABEL]
        labels.append((place, [*(marks.plain(text, 80) for text in texts), short]))
    marks.label_points(figure, labels, places.values())
