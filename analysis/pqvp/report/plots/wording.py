"""Users' names and points' numbers, as texts that fit a plot."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from itertools import groupby

from matplotlib.font_manager import FontProperties
from matplotlib.textpath import text_to_path

from pqvp.report.points import Point

LINE_SPACING = 1.25
"""A line's height over its type's size."""

LONGEST_HEADING = 400
"""Letters. A group's heading is wrapped, and is shortened only past this."""

_WIDTH_MARGIN = 1.04
"""Hinting and kerning make a text a little wider or narrower than its letters."""


def plain(text: str, most: int = 60) -> str:
    """A user's name on one line, shortened in its middle."""
    text = "".join(letter if letter.isprintable() else " " for letter in text)
    return text if len(text) <= most else f"{text[: most // 2]}…{text[1 - most // 2 :]}"


def distinct_texts(groups: Mapping[str, Sequence[Point]], most: int) -> list[str]:
    """The keys, shortened. Those that would then read alike also name a point of theirs."""
    texts = [plain(text, most) for text in groups]
    counts = Counter(texts)
    return [
        text if counts[text] == 1 else f"{text} (as #{points[0].number})"
        for text, points in zip(texts, groups.values(), strict=True)
    ]


def numbered(points: Iterable[Point], most_runs: int = 8) -> tuple[str, int]:
    """As in "#2, 4, 7-9 and 5 more", with how many it thus leaves unnamed."""
    numbers = sorted(point.number for point in points)
    runs = [
        [number for _, number in run]
        for _, run in groupby(enumerate(numbers), lambda each: each[1] - each[0])
    ]
    words = [
        f"{run[0]}-{run[-1]}" if len(run) > 2 else ", ".join(map(str, run))
        for run in runs[:most_runs]
    ]
    rest = sum(map(len, runs[most_runs:]))
    return "#" + ", ".join(words) + (f" and {rest:,} more" if rest else ""), rest


def width(text: str, size: float) -> float:
    """Of its longest line, in typographic points, without the cost of laying it out."""
    return size * _WIDTH_MARGIN * max(sum(map(_advance, line)) for line in text.split("\n"))


def wrapped(text: str, size: float, room: float) -> str:
    """In lines of at most `room` typographic points, broken after a comma where that can be."""
    lines = []
    while width(text, size) > room:
        fits = next(n for n in range(len(text)) if width(text[: n + 1], size) > room) or 1
        ends = (text.rfind(mark, 1, fits + 1) + len(mark.strip()) for mark in (", ", " ", "=", "/"))
        end = next((end for end in ends if end > fits // 3), fits)
        lines.append(text[:end])
        text = text[end:].lstrip()
    return "\n".join([*lines, text])


@cache
def _advance(letter: str) -> float:
    """In units of the type's size."""
    font = FontProperties(size=1)
    between, without = (
        text_to_path.get_text_width_height_descent(text, font, ismath=False)[0]
        for text in (f"|{letter}|", "||")
    )
    return float(between - without)
