"""Lays out a grid of panels. Sizes are worked out, so labels can be placed before any drawing."""

import math
from collections.abc import Mapping, Sequence
from typing import Any

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.transforms import Bbox

from pqvp.plots import style
from pqvp.report.plots import rows, wording
from pqvp.report.plots.encoding import Encoding
from pqvp.report.plots.rows import Rows
from pqvp.report.plots.scales import TICK_SIZE, Ruler, Scale, scales
from pqvp.report.points import Point

Places = Mapping[Point, tuple[float, float]]

# Lengths are in typographic points.
_TITLE_SIZE = 8.5
_HEIGHT_BY_COLUMNS = {1: 270, 2: 185, 3: 165, 4: 150}
_ROW_LABELS_BY_COLUMNS = {1: 190, 2: 130}
_AXIS_LABEL = 22
_UNDER_A_PANEL = 24
_BESIDE_TICKS = 16
_RIGHT = 18


class Grid:
    def __init__(
        self, encoding: Encoding, places: Places, across: Ruler, up: Ruler | Rows[Any]
    ) -> None:
        self._panels, self._across, self._up = encoding.panels, across, up
        self._columns = _columns(encoding, 2 if isinstance(up, Rows) else 4)
        self._xs = self._scales(across, places, 0)
        if isinstance(up, Rows):
            self._ys, self._height = [], 72 * up.inches + 14
            self._row_room = _ROW_LABELS_BY_COLUMNS[self._columns]
            texts = up.texts(self._row_room).values()
            self._left = max(wording.width(text, rows.SIZE) for text in texts)
            self._gutter: float = _BESIDE_TICKS
        else:
            self._ys, self._height = self._scales(up, places, 1), _HEIGHT_BY_COLUMNS[self._columns]
            self._height += 40 * (1 < len(self._panels) == self._columns)
            ticks = [text for y in self._ys for text in y.labelled(self._height, True).values()]
            self._left = _AXIS_LABEL
            self._gutter = _BESIDE_TICKS + wording.width("\n".join(ticks), TICK_SIZE)
        self._pitch = (72 * style.WIDTH_INCHES - self._left - _RIGHT) / self._columns
        self._width = self._pitch - self._gutter
        self._titles = [
            wording.wrapped(", ".join(panel.heading), _TITLE_SIZE, self._width)
            for panel in self._panels
        ]
        lines = max(len(title.splitlines()) for title in self._titles)
        self._above = 8 + lines * _TITLE_SIZE * wording.LINE_SPACING
        self._step = self._above + self._height + _UNDER_A_PANEL

    @property
    def inches(self) -> float:
        return (math.ceil(len(self._panels) / self._columns) * self._step + _AXIS_LABEL) / 72

    def add_to(self, figure: Figure, free: Bbox) -> list[Axes]:
        """`free` is in inches."""
        figure.set_layout_engine(None)
        wide, high = 72 * figure.get_size_inches()
        added = []
        for index, title in enumerate(self._titles):
            row, column = divmod(index, self._columns)
            left = self._left + self._gutter + column * self._pitch
            bottom = 72 * free.y1 - row * self._step - self._above - self._height
            box = left / wide, bottom / high, self._width / wide, self._height / high
            axes = figure.add_axes(box)
            axes.set_title(title, size=_TITLE_SIZE, y=1, pad=5)
            _apply(axes, "x", self._xs[index], self._width)
            if isinstance(self._up, Rows):
                self._up.mark(axes, 0 if column else self._row_room, 0.95 * self._width)
            else:
                _apply(axes, "y", self._ys[index], self._height)
            added.append(axes)
        # The first panel's labels serve all.
        middle = (self._left + self._gutter + wide - _RIGHT) / 2 / wide
        added[0].set_xlabel(_label(self._across, self._xs[0], 80))
        added[0].xaxis.set_label_coords(
            middle, (72 * free.y0 + _AXIS_LABEL) / high, figure.transFigure
        )
        if isinstance(self._up, Ruler):
            middle = (72 * free.intervaly.mean() + _AXIS_LABEL) / high
            label = _label(self._up, self._ys[0], 64)
            size = min(10, (72 * self.inches - 2 * _AXIS_LABEL) / wording.width(label, 1))
            added[0].set_ylabel(label, size=size)
            added[0].yaxis.set_label_coords(_AXIS_LABEL / wide, middle, figure.transFigure)
        return added

    def _scales(self, ruler: Ruler, places: Places, which: int) -> list[Scale]:
        """By panel. Each contest has its own, since its figures are not to be held to another's."""
        contests: dict[str, list[Point]] = {}
        for panel in self._panels:
            contests.setdefault(panel.group, []).extend(panel.points)
        values = [
            [*(places[point][which] for point in points), *ruler.reach(points)]
            for points in contests.values()
        ]
        by_contest = dict(zip(contests, scales(ruler, values), strict=True))
        return [by_contest[panel.group] for panel in self._panels]


def _columns(encoding: Encoding, most: int) -> int:
    """Where it can, a column keeps one value of the last facet."""
    count = len(encoding.panels)
    if count <= 4:
        return min(2 if count == 4 else count, most)
    last = len(encoding.facets[-1]) if encoding.facets else 1
    choices: Sequence[int] = (3, 4, 2) if count <= 9 else (4, 3)
    regular = (each for each in choices if not count % each and not (each % last and last % each))
    return min(next(regular, choices[0]), most)


def _apply(axes: Axes, which: str, scale: Scale, length: float) -> None:
    axis = axes.xaxis if which == "x" else axes.yaxis
    if scale.is_log:
        axes.set(**{f"{which}scale": "log"})
    ticks = scale.labelled(length, which == "y")
    axis.set_ticks([], minor=True)
    axis.set_tick_params(labelsize=TICK_SIZE, gridOn=True)
    axis.set_ticks(list(ticks), list(ticks.values()))
    axes.set(**{f"{which}lim": (scale.low, scale.high)})


def _label(ruler: Ruler, scale: Scale, most: int) -> str:
    return wording.plain(ruler.label + (", log scale" if scale.is_log else ""), most)
