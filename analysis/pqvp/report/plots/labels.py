"""Puts each mark's number where it covers no mark and no other label."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from numpy.typing import NDArray

from pqvp.report.plots import wording

Floats = NDArray[np.float64]

SIZE = 7.5

# Lengths are in typographic points, from the figure's corner.
_GAPS = (1.5, 7, 14, 23, 34, 48)
_WIDEST = 84
_PADDING = 1.0
_TURNS = np.radians([0, 180, 45, -45, 135, -135, 90, -90, 22, -22, 158, -158, 68, -68, 112, -112])
_COST_OF_A_LINE = 9
_COST_OF_A_CROSSING = 40
_LEADER_SAMPLES = 12


@dataclass(frozen=True)
class Spot:
    """Where one mark lies, or several that hide each other."""

    centre: tuple[float, float]
    radius: float


def in_points(axes: Axes, places: Iterable[tuple[float, float]]) -> Floats:
    pixels = axes.transData.transform(np.reshape(list(places), (-1, 2)))
    return np.asarray(pixels * 72 / axes.figure.dpi)


class Labels:
    """Of one panel, whose position and limits are final."""

    def __init__(self, axes: Axes, spots: Sequence[Spot], lines: Iterable[Floats]) -> None:
        self._axes, self._scale = axes, 72 / axes.figure.dpi
        self._frame = np.multiply(axes.bbox.extents, self._scale)
        self._centres = np.array([spot.centre for spot in spots])
        self._radii = np.array([spot.radius for spot in spots])
        self._ink = np.concatenate([np.empty((0, 2)), *map(_along, lines)])
        taken = [text.get_window_extent().extents for text in axes.texts]
        self._boxes = np.reshape(taken, (-1, 4)) * self._scale
        self._leaders = np.empty((0, 2))
        self._drawn = LineCollection([], colors="#555555", linewidths=0.5, zorder=2, gid="leaders")
        axes.add_collection(self._drawn, autolim=False)

    def add(self, spot: Spot, text: str, colour: str = "black") -> bool:
        """False if there is no room. A label that might be taken for another's gets a leader."""
        text = wording.wrapped(text, SIZE, _WIDEST)
        height = SIZE * wording.LINE_SPACING * len(text.splitlines())
        half = np.array([wording.width(text, SIZE), height]) / 2 + _PADDING
        gaps = np.repeat(_GAPS, len(_TURNS))
        ways = np.tile(np.stack([np.cos(_TURNS), np.sin(_TURNS)], axis=1), (len(_GAPS), 1))
        starts = spot.centre + ways * spot.radius
        ends = starts + ways * gaps[:, None]
        middles = ends + half * np.clip(ways * 1.5, -1, 1)
        boxes = np.hstack([middles - half, middles + half])

        others = (self._centres != spot.centre).any(axis=1)
        centres, radii = self._centres[others], self._radii[others]
        clearance = (_distances(boxes, centres) - radii).min(axis=1, initial=np.inf)
        is_free = (clearance > 0) & ~_overlaps(boxes, self._boxes).any(axis=1)
        is_free &= (boxes[:, :2] >= self._frame[:2]).all(axis=1)
        is_free &= (boxes[:, 2:] <= self._frame[2:]).all(axis=1)
        is_free &= _distances(boxes, self._leaders).all(axis=1)
        if not is_free.any():
            return False

        def path(index: int) -> Floats:
            return np.linspace(starts[index], ends[index], _LEADER_SAMPLES)

        is_plain = (gaps == _GAPS[0]) & (clearance > 3 * _GAPS[0])
        costs = gaps + _COST_OF_A_LINE * ~_distances(boxes, self._ink).all(axis=1)
        costs += _COST_OF_A_CROSSING * ((gaps == _GAPS[0]) & ~is_plain)
        best, least = 0, np.inf
        for index in sorted(np.flatnonzero(is_free).tolist(), key=costs.__getitem__):
            if costs[index] >= least:
                break
            dots = np.tile(path(index), 2)
            crossings = (_distances(dots, centres) < radii).any(axis=0).sum()
            crossings += 2 * _overlaps(dots, self._boxes).any(axis=0).sum()
            crossings += (_distances(dots, self._leaders) < 2).any()
            if (cost := costs[index] + _COST_OF_A_CROSSING * crossings) < least:
                best, least = index, cost

        self._boxes = np.vstack([self._boxes, boxes[best]])
        if not is_plain[best]:
            self._leaders = np.vstack([self._leaders, path(best)])
            leader = [self._in_data(spot.centre), self._in_data(ends[best])]
            self._drawn.set_segments([*self._drawn.get_segments(), leader])
        self._axes.annotate(
            text,
            self._in_data(spot.centre),
            tuple(middles[best] - spot.centre),
            textcoords="offset points",
            annotation_clip=False,
            ha="center",
            va="center",
            size=SIZE,
            color=colour,
            zorder=6,
            bbox={"facecolor": "white", "linewidth": 0, "pad": 0, "alpha": 0.8},
        )
        return True

    def _in_data(self, place: Floats | tuple[float, float]) -> tuple[float, float]:
        x, y = self._axes.transData.inverted().transform(np.divide(place, self._scale))
        return x, y


def _along(line: Floats) -> Floats:
    """Dots on the line, so close that no label fits between two."""
    reached = np.append(0, np.cumsum(np.hypot(*np.diff(line, axis=0).T)))
    steps = np.arange(0, reached[-1], SIZE / 2)
    return np.stack([np.interp(steps, reached, each) for each in line.T], axis=1)


def _distances(boxes: Floats, dots: Floats) -> Floats:
    """By box and dot. Within a box it is 0."""
    beyond = np.maximum(boxes[:, None, :2] - dots, dots - boxes[:, None, 2:]).clip(0)
    return np.asarray(np.hypot(beyond[..., 0], beyond[..., 1]))


def _overlaps(boxes: Floats, others: Floats) -> NDArray[np.bool_]:
    meet = (boxes[:, None, :2] < others[:, 2:]) & (others[:, :2] < boxes[:, None, 2:])
    return np.asarray(meet.all(axis=2))
