"""Points as marks, each told from the others by its panel, colour, marker and number."""

from collections.abc import Callable, Sequence, Set
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from pqvp.plots import style
from pqvp.report.findings import Findings, grouped
from pqvp.report.plots import wording
from pqvp.report.plots.encoding import Dimension, Encoding, Panel
from pqvp.report.plots.frame import Legend, frame
from pqvp.report.plots.labels import Labels, Spot, in_points
from pqvp.report.plots.panels import Grid, Places
from pqvp.report.plots.rows import Rows
from pqvp.report.plots.scales import Ruler
from pqvp.report.points import Point
from pqvp.running.captions import listed

RING: dict[str, Any] = {"marker": "o", "mfc": "none", "mew": 0.8, "color": "black", "ls": ""}

_MOST_NUMBERED = 200
_MOST_OF_A_CROWD = 24
"""How many of its best points are still numbered."""
_MOST_RUNS = 12
"""Of consecutive numbers, in one label."""
_MOST_KEYS = 16
_NUMBERS_NOTE = "Labels are the points' numbers in the table. Points that coincide share one."
# In typographic points.
_SIZES = (6, 9.5, 13)
"""Of marks at one place, from the top, so that those below show."""
_CROWDED_SIZE = 3
_SAME_PLACE = 2


@dataclass(frozen=True)
class Line:
    corners: Sequence[tuple[float, float]]
    colour: str = "#888888"
    dashes: str = "-"


@dataclass(frozen=True)
class Extras:
    """What a panel has besides its points."""

    lines: Sequence[Line] = ()
    ringed: Set[Point] = frozenset()
    failed: dict[float, list[Point]] = field(default_factory=dict)
    """By x."""


def plot(
    findings: Findings,
    title: str,
    encoding: Encoding,
    places: Places,
    rulers: tuple[Ruler, Ruler | Rows[Any]],
    *,
    extras: Callable[[Axes, Panel], Extras],
    notes: Sequence[str],
    keys: Legend = (),
    has_dashes: bool = True,
    remark: Callable[[Point], str] = lambda _: "",
) -> Figure:
    """`extras` may also draw on the panel. A `remark` follows a lone point's number."""
    points, grid = encoding.points, Grid(encoding, places, *rulers)
    figure, free = frame(
        findings,
        title,
        points,
        notes=[_NUMBERS_NOTE, *_notes(encoding), *notes],
        legends=[*_legends(encoding, has_dashes), keys],
        height=grid.inches,
    )
    is_crowded = len(points) > _MOST_NUMBERED
    best = [point for point in findings.front if point in places]
    wanted = best[:_MOST_OF_A_CROWD] if is_crowded else [*best, *points]
    order = {point: rank for rank, point in enumerate(dict.fromkeys(wanted))}
    named = 0
    for axes, panel in zip(grid.add_to(figure, free), encoding.panels, strict=True):
        more = extras(axes, panel)
        piles = _piles(axes, panel.points, places, is_crowded)
        _draw(axes, encoding, piles, places, is_crowded)
        piles = _ring(axes, piles, more.ringed, places, is_crowded)
        _draw_lines(axes, more.lines)
        failed = _mark_failed(axes, more.failed)
        lines = [] if is_crowded else [in_points(axes, each.corners) for each in more.lines]
        labels = Labels(axes, [*piles, *failed], lines)
        ranks = {spot: min(order.get(each, np.inf) for each in piles[spot]) for spot in piles}
        for spot in sorted((each for each in piles if ranks[each] < np.inf), key=ranks.__getitem__):
            pile = piles[spot]
            text, rest = _names(pile, more.ringed, 3 if is_crowded else _MOST_RUNS)
            texts = [text + remark(pile[0]), text] if len(pile) == 1 else [text]
            if any(labels.add(spot, each) for each in texts):
                named += len(pile) - rest
        for spot, pile in () if is_crowded else failed.items():
            labels.add(spot, wording.numbered(pile, _MOST_RUNS)[0], style.FAILURE_COLOUR)
    if named < len(points):
        why = "only the best, to keep it readable" if is_crowded else "the rest do not fit"
        note = f"{named:,} of {len(points):,} points are labelled: {why}."
        footer = next(each for each in figure.texts if each.get_text().startswith(_NUMBERS_NOTE))
        footer.set_text(footer.get_text().replace(_NUMBERS_NOTE, note))
    return figure


def _names(pile: Sequence[Point], ringed: Set[Point], most_runs: int) -> tuple[str, int]:
    """A ring must not seem to hold for the points that only lie close to the front."""
    inside = [point for point in pile if point in ringed]
    if len(inside) in (0, len(pile)):
        return wording.numbered(pile, most_runs)
    (first, left), (second, rest) = (
        wording.numbered(each, most_runs) for each in (inside, {*pile} - ringed)
    )
    return f"{first} (front), {second}", left + rest


def _notes(encoding: Encoding) -> list[str]:
    notes = list(encoding.notes)
    if len({panel.group for panel in encoding.panels}) > 1:
        notes.append("Each heading starts with its group. Groups are ranked and scaled separately.")
    if encoding.hidden:
        notes.append(
            f"Too many to tell apart: points that differ only in {listed(encoding.hidden)} look "
            "alike. Sweep fewer values, or see the table."
        )
    if encoding.colour and len(encoding.colour) > _MOST_KEYS:
        notes.append(f"The legend shows only some of the {len(encoding.colour):,} ordered shades.")
    if any(point.is_valid and not point.is_feasible for point in encoding.points):
        notes.append("Hollow points miss a constraint.")
    return notes


def _legends(encoding: Encoding, has_dashes: bool) -> list[Legend]:
    def keys(dimension: Dimension | None, symbol: Callable[[Point], Line2D]) -> Legend:
        if dimension is None:
            return []
        firsts = [points[0] for points in dimension.groups.values()]
        count = len(firsts) if len(firsts) <= _MOST_KEYS else _MOST_KEYS // 2
        ranks = np.linspace(0, len(firsts) - 1, count).round().astype(int)
        return [(symbol(firsts[rank]), dimension.labels[rank]) for rank in ranks]

    def colour(point: Point) -> Line2D:
        return Line2D([], [], color=encoding.colour_of(point), lw=5, solid_capstyle="butt")

    def marker(point: Point) -> Line2D:
        shape, dashes = encoding.marker_of(point), encoding.line_of(point) if has_dashes else ""
        return Line2D([], [], color=style.QUIET_COLOUR, marker=shape, ls=dashes, lw=1)

    return [keys(encoding.colour, colour), keys(encoding.marker, marker)]


def _piles(
    axes: Axes, points: Sequence[Point], places: Places, is_crowded: bool
) -> dict[Spot, list[Point]]:
    """The points that hide each other, by where they lie."""
    piles: dict[tuple[float, float], list[Point]] = {}
    for point, (x, y) in zip(points, in_points(axes, map(places.__getitem__, points)), strict=True):
        near = (each for each in piles if np.hypot(each[0] - x, each[1] - y) < _SAME_PLACE)
        piles.setdefault((x, y) if is_crowded else next(near, (x, y)), []).append(point)
    return {
        Spot(centre, _size(len(pile) - 1, is_crowded) / 2 + 0.5): pile
        for centre, pile in piles.items()
    }


def _size(depth: int, is_crowded: bool) -> float:
    return _CROWDED_SIZE if is_crowded else _SIZES[min(depth, len(_SIZES) - 1)]


def _draw(
    axes: Axes, encoding: Encoding, piles: dict[Spot, list[Point]], places: Places, is_crowded: bool
) -> None:
    """A point that misses a constraint is hollow, and one that is not valid is also crossed."""
    sizes = {
        point: _size(depth, is_crowded)
        for pile in piles.values()
        for depth, point in enumerate(pile)
    }
    # A white rim parts a mark from one of the same colour below it.
    rimmed = {point for pile in piles.values() if not is_crowded for point in pile[:-1]}
    layers = grouped(sizes, lambda each: (encoding.marker_of(each), sizes[each], each.is_feasible))
    for (marker, size, is_filled), points in layers.items():
        xs, ys = np.transpose([places[point] for point in points])
        colours = [encoding.colour_of(point) for point in points]
        rims = ["white" if is_filled and p in rimmed else encoding.colour_of(p) for p in points]
        axes.scatter(
            xs,
            ys,
            s=size**2,
            marker=marker,
            facecolors=colours if is_filled else "white",
            edgecolors=rims,
            linewidths=(0.6 if is_filled else 1.1) / (1 + is_crowded),
            zorder=4 - size / 100 + is_filled / 1000,
            rasterized=is_crowded,
            gid="points",
        )
    if crossed := [point for point in sizes if not point.is_valid]:
        xs, ys = np.transpose([places[point] for point in crossed])
        axes.scatter(
            xs,
            ys,
            s=[(sizes[point] + 3) ** 2 for point in crossed],
            marker="x",
            c=[encoding.colour_of(point) for point in crossed],
            linewidths=0.8,
            zorder=5,
            rasterized=is_crowded,
        )


def _ring(
    axes: Axes,
    piles: dict[Spot, list[Point]],
    ringed: Set[Point],
    places: Places,
    is_crowded: bool,
) -> dict[Spot, list[Point]]:
    """Gives the piles with the room that they now take."""
    widened, by_size = {}, dict[float, list[tuple[float, float]]]()
    for spot, pile in piles.items():
        radius = spot.radius
        if inside := [places[point] for point in pile if point in ringed]:
            radius += 1 if is_crowded else 3
            by_size.setdefault(2 * radius, []).append(inside[0])
        widened[Spot(spot.centre, radius)] = pile
    for size, centres in by_size.items():
        axes.plot(*np.transpose(centres), **RING, markersize=size, zorder=5, gid="rings")
    return widened


def _draw_lines(axes: Axes, lines: Sequence[Line]) -> None:
    if lines:
        collection = LineCollection(
            [line.corners for line in lines],
            colors=[line.colour for line in lines],
            linestyles=[line.dashes for line in lines],
            linewidths=1,
            gid="lines",
        )
        axes.add_collection(collection, autolim=False)


def _mark_failed(axes: Axes, failed: dict[float, list[Point]]) -> dict[Spot, list[Point]]:
    """On the panel's upper edge, where it cannot be read as a figure."""
    places = [(x, axes.get_ylim()[1]) for x in failed]
    if places:
        xs, ys = np.transpose(places)
        axes.plot(xs, ys, "v", color=style.FAILURE_COLOUR, ms=5, clip_on=False, gid="failed")
    centres = in_points(axes, places)
    return {Spot((x, y), 3.5): pile for (x, y), pile in zip(centres, failed.values(), strict=True)}
