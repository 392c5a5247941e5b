"""Stacked bars for a few points: where their time goes, and their traffic."""

from collections.abc import Mapping, Sequence
from itertools import cycle
from typing import TypeVar

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Patch
from matplotlib.ticker import FuncFormatter

from pqvp.plots import marks, style
from pqvp.report.columns import JOB_TIME
from pqvp.report.findings import Findings, grouped
from pqvp.report.points import Point, describe
from pqvp.units import format_number

Item = TypeVar("Item")

# From Paul Tol's muted palette. A core's phases have the colours of `pqvp compare`.
_FILLS = {
    "load": "#DDCC77",
    "compute": "#332288",
    "output": "#AA4499",
    "stall": "#CC6677",
    "drain": "#661100",
    "hashing": "#117733",
    "sampling": "#999933",
    "packing": "#88CCEE",
    "transforms": "#EE8866",
    "multiplying": "#882255",
    "inverting": "#FFAABB",
    "waiting for device": "#4477AA",
    "waiting for keccak": "#44AA99",
    "software": "#777777",
    "driver": "#CCCCCC",
    "other": "#222222",
}
_MOST_ROWS = 16
_SHARES_FROM_RATIO = 12
_ROOM_FOR_TOTALS = 1.18


def draw_time(findings: Findings, title: str) -> Figure:
    parts = {point: point.run.parts for point in findings.points if point.run and point.run.parts}
    if not parts:
        raise marks.AbsentError("no accelerator or CPU counted cycles")
    column = findings.column(JOB_TIME)
    times = {point: point.figure(JOB_TIME) or 0 for point in parts}
    chosen = _chosen(findings, sorted(parts, key=times.__getitem__))
    in_shares = max(map(times.__getitem__, chosen)) > _SHARES_FROM_RATIO * min(
        map(times.__getitem__, chosen)
    )
    rows = [
        {
            part: share * (100 if in_shares else times[point] / column.scale)
            for part, share in parts[point].items()
        }
        for point in chosen
    ]
    used = dict.fromkeys([*_FILLS, *(part for row in rows for part in row)])
    fills = {part: _FILLS.get(part, "#777777") for part in used if any(part in row for row in rows)}
    notes = []
    if "stall" in fills:
        notes.append("Stall: the busiest core waits for a stream. Drain: its last writes finish.")
    if len(chosen) < len(parts):
        notes.append(
            f"{len(chosen)} of {len(parts):,} points: the best, and a spread of the others."
        )
    figure, axes = _frame(findings, title, chosen, fills, [*notes, marks.CLOCK_NOTE])
    totals = [column.quantity(times[point]) for point in chosen]
    _stack(axes, rows, fills, totals, [point.is_valid for point in chosen])
    marks.label_rows(axes, [f"#{point.number} {point.label}" for point in chosen])
    axes.set_xlabel("share of the time a job (%, simulated)" if in_shares else column.heading)
    if in_shares:
        axes.set_xticks(range(0, 101, 20))
    return figure


def draw_traffic(findings: Findings, title: str) -> Figure:
    moved = {
        point: point.run.traffic for point in findings.points if point.run and point.run.traffic
    }
    if not moved:
        raise marks.AbsentError("no accelerator moved data")
    groups = sorted(
        grouped(moved, lambda point: (point.cells.get("variant"), *moved[point].items())).values(),
        key=lambda points: sum(moved[points[0]].values()),
    )
    chosen = _spread(groups, _MOST_ROWS)
    rows = [moved[points[0]] for points in chosen]
    fills = dict(zip(dict.fromkeys(name for row in rows for name in row), cycle(_FILLS.values())))
    notes = [
        "What the accelerators read and write. Points of a variant with equal traffic share a bar."
    ]
    if len(chosen) < len(groups):
        notes.append(f"{len(chosen)} of {len(groups):,} bars, from the shortest to the longest.")
    # Traffic is right even where timing is not.
    figure, axes = _frame(findings, title, [], fills, notes, len(rows))
    totals = [f"{format_number(sum(row.values()))} B" for row in rows]
    _stack(axes, rows, fills, totals, [True] * len(rows))
    marks.label_rows(axes, [_bar_label(points) for points in chosen])
    axes.set_xlabel("traffic a job (bytes, simulated)")
    return figure


def _bar_label(points: Sequence[Point]) -> str:
    if len(points) == 1:
        return f"#{points[0].number} {points[0].label}"
    return ": ".join(filter(None, [describe(points), f"{len(points):,} points"]))


def _frame(
    findings: Findings,
    title: str,
    drawn: Sequence[Point],
    fills: Mapping[str, str],
    notes: Sequence[str],
    rows: int = 0,
) -> tuple[Figure, Axes]:
    keys = [(Patch(color=fill), name) for name, fill in fills.items()]
    height = marks.rows_height(rows or len(drawn))
    return marks.frame(findings, title, drawn, notes=notes, keys=keys, height=height)


def _chosen(findings: Findings, by_time: list[Point]) -> list[Point]:
    """A few points keep the study's order; of many, those chosen go by their time."""
    if len(by_time) <= _MOST_ROWS:
        return sorted(by_time, key=lambda point: point.number)
    known = set(by_time)
    wanted = [point for point in findings.front if point in known][: _MOST_ROWS // 4]
    variants = grouped(by_time, lambda point: point.name).values()
    wanted += [points[0] for points in variants][: _MOST_ROWS // 2]
    taken = set(wanted)
    rest = [point for point in by_time if point not in taken]
    taken.update(_spread(rest, _MOST_ROWS - len(taken)))
    return [point for point in by_time if point in taken]


def _spread(items: list[Item], count: int) -> list[Item]:
    """Evenly, with the first and the last."""
    if len(items) <= count:
        return items
    return [items[round(step * (len(items) - 1) / (count - 1))] for step in range(count)]


def _stack(
    axes: Axes,
    rows: Sequence[Mapping[str, float]],
    fills: Mapping[str, str],
    totals: Sequence[str],
    trusted: Sequence[bool],
) -> None:
    for index, row in enumerate(rows):
        start, hatch = 0.0, None if trusted[index] else style.UNTRUSTED_HATCH
        for name in (name for name in fills if name in row):
            axes.barh(index, row[name], left=start, height=0.7, color=fills[name], hatch=hatch)
            start += row[name]
        style.label_bar_end(axes, index, start, totals[index])
    axes.set_xlim(0, _ROOM_FOR_TOTALS * max(sum(row.values()) for row in rows))
    axes.xaxis.set_major_formatter(FuncFormatter(lambda value, _: f"{value:,.10g}"))
    axes.locator_params(axis="x", nbins=6)
    axes.grid(axis="x")
