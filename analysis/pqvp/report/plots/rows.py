"""Plots that give a row to each point or value."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Generic, TypeVar

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from pqvp.plots import style
from pqvp.report.findings import Findings
from pqvp.report.plots import wording
from pqvp.report.plots.encoding import contests_of
from pqvp.report.plots.frame import Legend, frame
from pqvp.report.points import Point, describe

Item = TypeVar("Item")

SIZE = 8
_MOST_LINES = 2
_LONGEST_NAME = 36
_LEAST_HEADING_ROOM = 200
"""Typographic points, in the narrowest panel."""


@dataclass(frozen=True)
class Rows(Generic[Item]):
    """Row k is at y = k, from the top. If there are several contests, each has a heading."""

    places: dict[int, Item]
    labels: dict[int, str]
    headings: dict[int, str]
    pitch: float = 0.34
    """A row's height in inches."""

    def __len__(self) -> int:
        return len(self.places) + sum(map(_rows_for, self.headings.values()))

    @property
    def inches(self) -> float:
        return self.pitch * len(self)

    @property
    def notes(self) -> list[str]:
        return ["The points under each heading are ranked separately."] * bool(self.headings)

    def texts(self, room: float) -> dict[int, str]:
        """The labels, cut to lines of `room` typographic points."""
        return {row: _fitted(label, room) for row, label in self.labels.items()}

    def mark(self, axes: Axes, room: float, heading_room: float) -> None:
        """With no `room`, the labels are left to the panel beside it."""
        texts = self.texts(room) if room else {}
        axes.set_yticks(list(texts), list(texts.values()), size=SIZE)
        axes.set_ylim(len(self) - 0.4, -0.6)
        axes.tick_params(axis="y", length=0)
        for row, heading in self.headings.items():
            axes.axhline(row - 0.45, color=style.QUIET_COLOUR, lw=0.6)
            across = axes.get_yaxis_transform()
            text = wording.wrapped(heading, SIZE, heading_room)
            middle = row + (_rows_for(heading) - 1) / 2
            axes.text(0.01, middle, text, size=SIZE, style="italic", va="center", transform=across)


def arrange(
    findings: Findings,
    items: Sequence[Item],
    point_of: Callable[[Item], Point],
    label: Callable[[Item], str],
) -> Rows[Item]:
    contests, groups = contests_of(findings), dict[str | None, list[Item]]()
    for item in items:
        groups.setdefault(contests.get(point_of(item)), []).append(item)
    has_headings = len(groups.keys() - {None}) > 1
    rows = Rows[Item]({}, {}, {})
    for name, members in groups.items():
        if has_headings:
            heading = "no result" if name is None else name
            rows.headings[len(rows)] = wording.plain(heading, wording.LONGEST_HEADING)
        for item in members:
            rows.labels[len(rows)] = label(item)
            rows.places[len(rows)] = item
    return rows


def label_of(points: Sequence[Point]) -> str:
    """Their numbers and what they share. A long name must leave room for the axes."""
    name = points[0].name
    shared = describe(points).replace(name, wording.plain(name, _LONGEST_NAME), 1)
    numbers, rest = wording.numbered(points, 4)
    return f"{numbers}{':' if rest else ''} {shared}".rstrip(": ")


def point_label(point: Point) -> str:
    return label_of([point])


def row_figure(
    findings: Findings,
    title: str,
    rows: Rows[Item],
    drawn: Sequence[Point],
    notes: Sequence[str],
    legend: Legend,
) -> tuple[Figure, Axes]:
    notes, height = [*notes, *rows.notes], 0.9 + rows.inches
    figure, _ = frame(findings, title, drawn, notes=notes, legends=[legend], height=height)
    axes = figure.add_subplot()
    rows.mark(axes, room=290, heading_room=300)
    return figure, axes


def _rows_for(heading: str) -> int:
    lines = wording.wrapped(heading, SIZE, _LEAST_HEADING_ROOM).count("\n") + 1
    return math.ceil(lines / _MOST_LINES)


def _fitted(text: str, room: float) -> str:
    cuts = (wording.plain(text, most) for most in range(200, 0, -4))
    wraps = (wording.wrapped(cut, SIZE, room) for cut in cuts)
    return next(each for each in wraps if len(each.splitlines()) <= _MOST_LINES)
