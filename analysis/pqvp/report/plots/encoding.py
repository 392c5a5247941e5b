"""Gives a study's axes to panels, colours and markers, so that its points can be told apart."""

import math
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from matplotlib import colormaps
from matplotlib.colors import to_hex

from pqvp.plots import style
from pqvp.report.findings import Findings, grouped
from pqvp.report.plots.wording import LONGEST_HEADING, distinct_texts
from pqvp.report.points import Point

VARIANT = "variant"
MOST_PANELS = 16

# Okabe and Ito's palette less its yellow, and a wine from Paul Tol's.
_COLOURS = ("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000", "#882255")
_MARKERS = "os^Dv<>P*hpd"
_LINES = ("-", "--", ":", "-.")
_RAMP_END = 0.9
"""Viridis ends in a yellow that is lost on white."""
_LONGEST_VALUE = 90


def choice(point: Point, axis: str) -> str | None:
    return point.name or None if axis == VARIANT else point.choices.get(axis)


def tied_to(axis: str, points: Sequence[Point]) -> list[str]:
    """The other axes whose values pair off with this one's."""
    swept = [point.choices for point in points if axis in point.choices]

    def distinct(*axes: str) -> int:
        return len({tuple(each.get(name) for name in axes) for each in swept})

    others = [key for each in swept[:1] for key in each if key != axis]
    others = [other for other in others if all(other in each for each in swept)]
    return [other for other in others if distinct(axis) == distinct(other) == distinct(axis, other)]


@dataclass(frozen=True)
class Dimension:
    """An axis or the variants; or axes that move together; or axes of different variants."""

    axes: tuple[str, ...]
    points: Sequence[Point]

    def text(self, point: Point) -> str:
        words = [
            text if axis == VARIANT else f"{axis}={text}"
            for axis in self.axes
            if (text := choice(point, axis)) is not None
        ]
        return ", ".join(words) or f"not swept: {', '.join(self.axes)}"

    @cached_property
    def groups(self) -> dict[str, list[Point]]:
        """By value: numbers rise, and texts keep the study's order."""
        groups = grouped(self.points, self.text)
        if not self.is_numeric:
            return groups
        return dict(sorted(groups.items(), key=lambda each: each[1][0].figure(self.axes[0]) or 0))

    @cached_property
    def is_numeric(self) -> bool:
        return any(
            all(axis in each.choices and each.figure(axis) is not None for each in self.points)
            for axis in self.axes[:1]
        )

    @cached_property
    def ranks(self) -> dict[Point, int]:
        return {point: rank for rank, each in enumerate(self.groups.values()) for point in each}

    @cached_property
    def labels(self) -> list[str]:
        """By rank."""
        return distinct_texts(self.groups, _LONGEST_VALUE)

    def __and__(self, other: "Dimension") -> "Dimension":
        return Dimension((*self.axes, *other.axes), self.points)

    def __len__(self) -> int:
        return len(self.groups)


@dataclass(frozen=True)
class Panel:
    group: str
    """Its contest, as a rule. The panels of a group share their scales."""
    heading: list[str]
    points: list[Point]


@dataclass(frozen=True)
class Encoding:
    panels: list[Panel]
    facets: list[Dimension]
    """What the panels' headings give."""
    colour: Dimension | None
    marker: Dimension | None
    hidden: list[str]
    """The axes for which nothing was left, so that points may look alike."""
    colours: list[str]
    """By rank."""
    notes: list[str]

    @property
    def points(self) -> list[Point]:
        return [point for panel in self.panels for point in panel.points]

    def colour_of(self, point: Point) -> str:
        return self.colours[self.colour.ranks[point] if self.colour else 0]

    def marker_of(self, point: Point) -> str:
        return _MARKERS[self.marker.ranks[point] if self.marker else 0]

    def look_of(self, point: Point) -> tuple[str, str]:
        return self.colour_of(point), self.marker_of(point)

    def line_of(self, point: Point) -> str:
        """It goes with the marker, so that a line does not wholly hide another."""
        return _LINES[_MARKERS.index(self.marker_of(point)) % len(_LINES)]

    def panel_for(self, point: Point) -> Panel | None:
        """For a point that has no figures."""
        texts = [each.text(point) for each in self.facets]
        fitting = (
            panel
            for panel in self.panels
            if [each.text(panel.points[0]) for each in self.facets] == texts
        )
        return next(fitting, None)


def contests_of(findings: Findings) -> dict[Point, str]:
    return {point: name for name, points in findings.contests.items() for point in points}


def encode(
    findings: Findings,
    points: Sequence[Point],
    *,
    placed: Collection[str] = (),
    groups: Mapping[Point, str] | None = None,
    most_panels: int = MOST_PANELS,
    full_panel: float = math.inf,
) -> Encoding:
    """`placed` are the axes that a mark's position gives.

    No panel holds two `groups`, which are the contests unless the position keeps those apart.
    The dimensions with the most values take colour and marker, which leaves the fewest panels.
    But where a panel would have more than `full_panel` points, the marker's becomes a facet.
    """
    contests, notes = contests_of(findings), []
    group = (groups or contests).__getitem__
    by_group = grouped(points, group)
    if len(by_group) > MOST_PANELS:
        notes.append(f"Only the first {MOST_PANELS} of {len(by_group):,} groups are drawn.")
        by_group = dict(list(by_group.items())[:MOST_PANELS])
        points = [point for point in points if group(point) in by_group]
    placed = {*placed, *(tied for axis in placed for tied in tied_to(axis, points))}
    position = Dimension(tuple(placed), points).ranks

    def panels(*chosen: Dimension) -> int:
        return _kinds(points, group, *(each.ranks.get for each in chosen))

    def looks(*chosen: Dimension | None) -> int:
        ranks = (each.ranks.get for each in chosen if each)
        return _kinds(points, contests.get, position.get, *ranks)

    dimensions = _dimensions(findings, points, placed)
    facets = [each for each in dimensions if panels(each) == len(by_group)]
    # Of equals, the study's first axes are left for the panels, whose numbers then run in order.
    free = [
        each
        for each in reversed(dimensions)
        if _kinds(points, contests.get, each.ranks.get) > _kinds(points, contests.get)
    ]
    free.sort(key=lambda each: (VARIANT not in each.axes, -len(each)))
    colour = min(free, key=_claim_to_colour, default=None)
    marker, hidden = None, list[str]()
    for each in free:
        if looks(colour, marker, *facets, each) == looks(colour, marker, *facets):
            continue
        if marker is None and len(each) <= len(_MARKERS):
            marker = each
        elif panels(*facets, each) <= most_panels:
            facets.append(each)
        elif marker and len(both := marker & each) <= len(_MARKERS):
            marker = both
        elif colour and len(both := colour & each) <= len(_COLOURS):
            colour = both
        else:
            hidden += each.axes
    if looks(colour, marker, *facets) == looks(*dimensions):
        hidden = []
    is_full = len(points) > full_panel * panels(*facets)
    if marker and is_full and panels(*facets, marker) <= most_panels:
        facets, marker = [*facets, marker], None
    facets.sort(key=lambda each: [VARIANT, *findings.study.axes].index(each.axes[0]))
    palette = _palette(findings, colour)
    return Encoding(_panels(by_group, facets), facets, colour, marker, hidden, palette, notes)


def _kinds(points: Sequence[Point], *columns: Callable[[Point], object]) -> int:
    """How many kinds of point the columns tell apart."""
    return len(set(zip(*(map(column, points) for column in columns), strict=True)))


def _dimensions(
    findings: Findings, points: Sequence[Point], placed: Collection[str]
) -> list[Dimension]:
    """Those in which the points differ, in the study's order."""
    found: list[Dimension] = []
    for axis in (each for each in (VARIANT, *findings.study.axes) if each not in placed):
        new = Dimension((axis,), points)
        # The names of many files tell nothing that the points' numbers do not.
        if len(new) < 2 or (axis == VARIANT and len(_COLOURS) < len(new) == len(points)):
            continue
        for index, old in enumerate(found):
            both = old & new
            having = (each for each in points if choice(each, axis) is not None)
            meet = any(choice(each, other) is not None for each in having for other in old.axes)
            if not meet or len(both) == len(old) == len(new):
                found[index] = both
                break
        else:
            found.append(new)
    return found


def _claim_to_colour(dimension: Dimension) -> int:
    """Lower is stronger. Only a ramp of colours can hold many values, and it suits numbers."""
    if len(dimension) > (len(_COLOURS) if dimension.is_numeric else len(_MARKERS)):
        return 0
    return 1 if len(dimension) <= len(_COLOURS) else 2


def _palette(findings: Findings, dimension: Dimension | None) -> list[str]:
    if dimension is None:
        return [_COLOURS[0]]
    if len(dimension) > len(_COLOURS):
        step = _RAMP_END / (len(dimension) - 1)
        return [to_hex(colormaps["viridis"](rank * step)) for rank in range(len(dimension))]
    values = [choice(points[0], dimension.axes[0]) or "" for points in dimension.groups.values()]
    if len({*values} & style.FIDELITY_COLOURS.keys()) == len(values):
        return [style.FIDELITY_COLOURS[value] for value in values]
    # A value keeps its colour in a plot that has only some of the study's points.
    every = list(Dimension(dimension.axes, findings.points).groups)
    every = every if len(every) <= len(_COLOURS) else list(dimension.groups)
    return [_COLOURS[every.index(text)] for text in dimension.groups]


def _panels(by_group: Mapping[str, list[Point]], facets: Sequence[Dimension]) -> list[Panel]:
    panels = []
    names = distinct_texts(by_group, LONGEST_HEADING)
    for name, (group, points) in zip(names, by_group.items(), strict=True):
        parts = grouped(points, lambda point: tuple(each.ranks[point] for each in facets))
        for ranks in sorted(parts):
            heading = [name] if name and len(by_group) > 1 else []
            labels = (each.labels[rank] for each, rank in zip(facets, ranks, strict=True))
            parts_of_labels = (part for label in labels for part in label.split(", "))
            heading += [part for part in parts_of_labels if part not in name.split(", ")]
            panels.append(Panel(group, heading, parts[ranks]))
    return panels
