"""What a report's plots share: their frame, scales, legends and labels."""

import math
import textwrap
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Literal

from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import ConnectionPatch
from matplotlib.ticker import FuncFormatter, LogLocator, NullFormatter
from matplotlib.transforms import Bbox

from pqvp.captions import counted
from pqvp.plots import style
from pqvp.report.findings import Findings, grouped
from pqvp.report.points import Point

Drawing = Callable[[Findings, str], Figure]
"""Given the findings and a title."""

# Okabe and Ito's palette less its yellow, and a wine from Paul Tol's.
_COLOURS = ("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000", "#882255")
_MARKERS = "os^Dvph<"
MOST_SERIES = len(_COLOURS)
CLOCK_NOTE = "Times rest on the platform's clocks, which synthesis has not shown to be reachable."

_CROWD = 300
_LOG_FROM_RATIO = 10
_LEGEND_COLUMNS = 105
_LEGEND_ROW_INCHES = 0.22
_OFFSETS = ((7, 5), (7, -13), (-7, -13), (-7, 5), (10, 18), (10, -26), (-10, -26), (-10, 18))


class AbsentError(Exception):
    """The points lack what a plot needs. Its message says what."""


@dataclass(frozen=True)
class Series:
    label: str
    points: list[Point]
    index: int

    @property
    def colour(self) -> str:
        return _COLOURS[self.index % MOST_SERIES]

    @property
    def marker(self) -> str:
        return _MARKERS[self.index % MOST_SERIES]

    @property
    def key(self) -> tuple[Artist, str]:
        marker = self.marker if any(point.is_valid for point in self.points) else "x"
        return Line2D([], [], color=self.colour, marker=marker, linestyle=""), self.label


def as_series(groups: Iterable[tuple[str, list[Point]]]) -> list[Series]:
    return [Series(label, points, index) for index, (label, points) in enumerate(groups)]


def broad_series(points: Sequence[Point]) -> list[Series]:
    """By variant if there are a few."""
    groups = grouped(points, lambda point: point.name)
    return as_series(groups.items() if 1 < len(groups) <= MOST_SERIES else [("a point", [*points])])


def plain(text: str, most: int = 60) -> str:
    """A user's name on one line, shortened in its middle."""
    text = "".join(letter if letter.isprintable() else " " for letter in text)
    return text if len(text) <= most else f"{text[: most // 2]}…{text[1 - most // 2 :]}"


def frame(
    findings: Findings,
    title: str,
    drawn: Sequence[Point],
    *,
    notes: Sequence[str] = (),
    keys: Sequence[tuple[Artist, str]] = (),
    height: float = 4.0,
) -> tuple[Figure, Axes]:
    """A figure with its legend, which says what it leaves out and what not to trust."""
    notes = list(notes)
    if not all(point.is_valid for point in drawn):
        notes.append("× or hatching: not valid, since an LT master shares the bus.")
    if missing := len(findings.points) - len(findings.finished):
        notes.append(f"Failed or impossible, and so without figures: {counted(missing, 'point')}.")
    labels = [plain(label, _LEGEND_COLUMNS - 10) for _, label in keys]
    across = max(1, _LEGEND_COLUMNS // (8 + max(map(len, labels), default=0)))
    legend_inches = _LEGEND_ROW_INCHES * math.ceil(len(keys) / across) + 0.05
    caption = plain(findings.study.title, 110)
    figure = style.captioned_figure(
        plain(title, 70), caption, height=height, notes=notes, legend_height=legend_inches
    )
    axes = figure.add_subplot()
    if keys:
        # Matplotlib hides a label that starts with _, so the texts are set afterwards.
        legend = figure.legend(
            [artist for artist, _ in keys],
            ["x"] * len(keys),
            loc="lower center",
            bbox_to_anchor=(0.5, style.notes_height(notes) / figure.get_figheight()),
            ncols=across,
            fontsize=9,
        )
        for text, label in zip(legend.get_texts(), labels, strict=True):
            text.set_text(label)
    return figure, axes


def scale_axis(
    axes: Axes, which: Literal["x", "y"], label: str, values: Sequence[float], *, log: bool = False
) -> None:
    """Call it after drawing. Widely spread values get a logarithmic scale, and others a zero."""
    axis = axes.xaxis if which == "x" else axes.yaxis
    least, most = min(values), max(values)
    if least > 0 and (log or most / least >= _LOG_FROM_RATIO):
        axes.set(**{f"{which}scale": "log"})
        decade = (1,) if most / least > 1000 else (1, 2, 5) if most / least > 5 else range(1, 10)
        axis.set_major_locator(LogLocator(subs=decade))
        axis.set_minor_formatter(NullFormatter())
        label += ", log scale"
    elif which == "y" and least >= 0:
        axes.set_ylim(0, most * 1.12 or 1)
    axis.set_major_formatter(FuncFormatter(lambda value, _: f"{value:,.10g}"))
    axis.set_label_text(plain(label, 80 if which == "x" else 64))
    axis.grid(True)


def scatter(
    axes: Axes, series: Series, place: Callable[[Point], tuple[float, float]], crowd: int
) -> None:
    """Points that miss a constraint are hollow, and those that are not valid are crosses."""
    is_crowded = crowd > _CROWD
    kinds = grouped(series.points, lambda point: (point.is_valid, point.is_feasible))
    for (is_valid, is_feasible), points in kinds.items():
        axes.plot(
            *zip(*dict.fromkeys(map(place, points)), strict=True),
            linestyle="",
            marker=series.marker if is_valid else "x",
            markersize=(2.5 if is_crowded else 6) * (1 if is_valid else 1.4),
            markeredgewidth=0.5 if is_crowded else 1.2,
            color=series.colour,
            markerfacecolor=series.colour if is_feasible else "none",
            alpha=0.55 if is_crowded else 1,
            rasterized=is_crowded,
        )


def hollow_note(points: Sequence[Point]) -> list[str]:
    is_needed = any(point.is_valid and not point.is_feasible for point in points)
    return ["Hollow points miss a constraint."] if is_needed else []


def label_points(
    figure: Figure,
    labels: Iterable[tuple[tuple[float, float], Sequence[str]]],
    others: Iterable[tuple[float, float]],
) -> None:
    """Each place gets the first of its texts that fits beside it, or none. Call it last."""
    figure.draw_without_rendering()
    axes = figure.axes[0]
    marks = axes.transData.transform(list(dict.fromkeys(others)))
    taken: list[Bbox] = [text.get_window_extent() for text in axes.texts]
    for place, texts in labels:
        for text, (right, up) in ((text, offset) for text in texts for offset in _OFFSETS):
            note = axes.annotate(
                text,
                place,
                (right, up),
                textcoords="offset points",
                ha="left" if right > 0 else "right",
                size=8,
                in_layout=False,
                bbox={"facecolor": "white", "linewidth": 0, "pad": 0.5},
            )
            box = note.get_window_extent().padded(1)
            is_inside = all(axes.bbox.contains(*corner) for corner in box.corners())
            if (
                is_inside
                and not box.count_overlaps(taken)
                and not box.padded(3).count_contains(marks)
            ):
                taken.append(box)
                corner = axes.transData.inverted().transform(
                    (box.x0 if right > 0 else box.x1, box.y0 if up > 0 else box.y1)
                )
                leader = ConnectionPatch(place, tuple(corner), "data", shrinkA=4, linewidth=0.5)
                axes.add_artist(leader).set_in_layout(False)
                break
            note.remove()


def label_rows(axes: Axes, labels: Sequence[str]) -> None:
    """Row k is at y = k, from the top."""
    wrapper = textwrap.TextWrapper(50, break_on_hyphens=False, max_lines=2, placeholder=" …")
    wrapped = [wrapper.fill(plain(label, 200)) for label in labels]
    axes.set_yticks(range(len(labels)), wrapped, size=8)
    axes.set_ylim(len(labels) - 0.4, -0.6)
    axes.tick_params(axis="y", length=0)


def rows_height(rows: int) -> float:
    return 0.9 + 0.34 * rows
