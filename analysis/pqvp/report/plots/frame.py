"""What surrounds each of a report's plots: its title, legends and notes."""

import math
from collections.abc import Callable, Sequence

from matplotlib.artist import Artist
from matplotlib.figure import Figure
from matplotlib.transforms import Bbox

from pqvp.plots import style
from pqvp.report.findings import Findings
from pqvp.report.plots import wording
from pqvp.report.points import Point
from pqvp.running.captions import ASSUMED_NOTE, counted

Drawing = Callable[[Findings, str], Figure]
"""Given the findings and a title."""
Legend = Sequence[tuple[Artist, str]]


_LEGEND_SIZE = 9
_LEGEND_ROOM = 620
_LEGEND_KEY_WIDTH = 44
"""Of a key's symbol and gaps. Like the room, it is in typographic points."""
_LEGEND_ROW_INCHES = 0.21


class AbsentError(Exception):
    """The points lack what a plot needs. Its message says what."""


def clock_note(findings: Findings) -> str:
    if not findings.technologies:
        return "Times assume the platform's clocks; synthesis has not checked that they can be met."
    return wording.plain(" ".join(findings.technologies), 600)


def frame(
    findings: Findings,
    title: str,
    drawn: Sequence[Point],
    *,
    notes: Sequence[str],
    legends: Sequence[Legend],
    height: float,
) -> tuple[Figure, Bbox]:
    """A figure that says what it leaves out and what not to trust, and its free part in inches."""
    notes = list(notes)
    if not all(point.is_valid for point in drawn):
        notes.append("× or hatching: not valid, since an LT master shares the bus.")
    if assumed := [point for point in drawn if point.run and point.run.is_assumed]:
        notes.append(f"{ASSUMED_NOTE}: {wording.numbered(assumed)[0]}.")
    if missing := [point for point in findings.points if not point.run]:
        notes.append(
            f"Not drawn, because they failed or cannot be built: {counted(len(missing), 'point')}, "
            f"{wording.numbered(missing)[0]}."
        )
    shapes = [(legend, *_shape(legend)) for legend in legends if legend]
    legend_inches = _LEGEND_ROW_INCHES * sum(rows for *_, rows in shapes) + 0.05
    figure = style.captioned_figure(
        wording.plain(title, 70),
        wording.plain(findings.study.title, 110),
        height=height,
        notes=notes,
        legend_height=legend_inches,
    )
    top = floor = style.notes_height(notes) + legend_inches
    for keys, columns, rows in shapes:
        # Matplotlib fills a legend by columns, and a reader goes by rows.
        keys = [key for column in range(columns) for key in keys[column::columns]]
        # It also hides a label that starts with _, so the texts are set afterwards.
        legend = figure.legend(
            [artist for artist, _ in keys],
            ["x"] * len(keys),
            loc="upper center",
            bbox_to_anchor=(0.5, top / figure.get_figheight()),
            ncols=columns,
            fontsize=_LEGEND_SIZE,
            borderaxespad=0,
            borderpad=0.2,
            columnspacing=1.5,
        )
        for text, (_, label) in zip(legend.get_texts(), keys, strict=True):
            text.set_text(label)
        top -= _LEGEND_ROW_INCHES * rows
    return figure, Bbox.from_bounds(0, floor, figure.get_figwidth(), height)


def _shape(legend: Legend) -> tuple[int, int]:
    """Its columns and rows."""
    widest = _LEGEND_KEY_WIDTH + max(wording.width(label, _LEGEND_SIZE) for _, label in legend)
    rows = math.ceil(len(legend) / max(1, _LEGEND_ROOM // widest))
    return math.ceil(len(legend) / rows), rows
