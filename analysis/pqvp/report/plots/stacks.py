"""Stacked bars for a few points: where their time goes, and their traffic."""

from collections.abc import Iterable, Mapping
from itertools import cycle, zip_longest
from typing import TypeVar

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Patch
from matplotlib.ticker import FuncFormatter

from pqvp.base.units import format_number
from pqvp.plots import style
from pqvp.report.columns import JOB_TIME
from pqvp.report.findings import Findings, grouped
from pqvp.report.plots import rows, wording
from pqvp.report.plots.encoding import contests_of
from pqvp.report.plots.frame import AbsentError, clock_note
from pqvp.report.points import Point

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
        raise AbsentError("no accelerator or CPU counted cycles")
    column = findings.column(JOB_TIME)
    times = {point: point.figure(JOB_TIME) or 0 for point in parts}
    chosen = _chosen(findings, sorted(parts, key=times.__getitem__))
    in_shares = max(map(times.__getitem__, chosen)) > _SHARES_FROM_RATIO * min(
        map(times.__getitem__, chosen)
    )
    bars = {
        point: {
            part: share * (100 if in_shares else times[point] / column.scale)
            for part, share in parts[point].items()
        }
        for point in chosen
    }
    used = dict.fromkeys(part for bar in bars.values() for part in bar)
    fills = {part: _FILLS.get(part, "#777777") for part in _FILLS | used if part in used}
    notes = []
    if "stall" in fills:
        notes.append("Stall: the busiest core waits for a stream. Drain: its last writes finish.")
    if len(chosen) < len(parts):
        notes.append(
            f"{len(chosen)} of {len(parts):,} points: the best, and a spread of the others."
        )
    table = rows.arrange(findings, chosen, lambda point: point, rows.point_label)
    notes.append(clock_note(findings))
    figure, axes = rows.row_figure(findings, title, table, chosen, notes, _legend(fills))
    for row, point in table.places.items():
        _stack(axes, row, bars[point], fills, column.quantity(times[point]), point.is_valid)
    _scale(axes, bars.values())
    axes.set_xlabel("share of the time per job (%, simulated)" if in_shares else column.heading)
    if in_shares:
        axes.set_xticks(range(0, 101, 20))
    return figure


def draw_traffic(findings: Findings, title: str) -> Figure:
    moved = {
        point: point.run.traffic for point in findings.points if point.run and point.run.traffic
    }
    if not moved:
        raise AbsentError("no accelerator moved data")
    contests = contests_of(findings)

    def kind(point: Point) -> tuple[object, ...]:
        return contests[point], point.cells.get("variant"), *moved[point].items()

    groups = sorted(grouped(moved, kind).values(), key=lambda each: sum(moved[each[0]].values()))
    chosen = _spread(groups, _MOST_ROWS)
    bars = [moved[points[0]] for points in chosen]
    fills = dict(zip(dict.fromkeys(name for bar in bars for name in bar), cycle(_FILLS.values())))
    notes = [
        "What the accelerators read and write. Points of a variant with equal traffic share a bar."
    ]
    if len(chosen) < len(groups):
        notes.append(f"{len(chosen)} of {len(groups):,} bars, from the shortest to the longest.")
    table = rows.arrange(findings, chosen, lambda points: points[0], rows.label_of)
    # Traffic is right even where timing is not.
    figure, axes = rows.row_figure(findings, title, table, [], notes, _legend(fills))
    for row, (point, *_) in table.places.items():
        total = f"{format_number(sum(moved[point].values()))} B"
        _stack(axes, row, moved[point], fills, total, is_trusted=True)
    _scale(axes, bars)
    axes.set_xlabel("traffic per job (bytes, simulated)")
    return figure


def _legend(fills: Mapping[str, str]) -> list[tuple[Patch, str]]:
    return [(Patch(color=fill), wording.plain(name)) for name, fill in fills.items()]


def _chosen(findings: Findings, by_time: list[Point]) -> list[Point]:
    """A few points keep the study's order; of many, those chosen go by their time."""
    if len(by_time) <= _MOST_ROWS:
        return sorted(by_time, key=lambda point: point.number)
    known = set(by_time)
    # The best of every contest come before the second of any.
    by_rank = (point for rank in zip_longest(*findings.fronts.values()) for point in rank)
    wanted = [point for point in by_rank if point in known][: _MOST_ROWS // 4]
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
    row: int,
    bar: Mapping[str, float],
    fills: Mapping[str, str],
    total: str,
    is_trusted: bool,
) -> None:
    start, hatch = 0.0, None if is_trusted else style.UNTRUSTED_HATCH
    for name in (name for name in fills if name in bar):
        axes.barh(row, bar[name], left=start, height=0.7, color=fills[name], hatch=hatch)
        start += bar[name]
    style.label_bar_end(axes, row, start, total)


def _scale(axes: Axes, bars: Iterable[Mapping[str, float]]) -> None:
    axes.set_xlim(0, _ROOM_FOR_TOTALS * max(sum(bar.values()) for bar in bars))
    axes.xaxis.set_major_formatter(FuncFormatter(lambda value, _: f"{value:,.10g}"))
    axes.locator_params(axis="x", nbins=6)
    axes.grid(axis="x")
