"""Throughput against the bus's bandwidth, under the bus's and the core's ceilings."""

from collections.abc import Sequence

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from pqvp.report.columns import JOB_TIME
from pqvp.report.findings import Findings, grouped
from pqvp.report.plots import scatter, wording
from pqvp.report.plots.encoding import Panel, encode
from pqvp.report.plots.frame import AbsentError, clock_note
from pqvp.report.plots.scales import Ruler
from pqvp.report.points import Point

_GIGA = 1e9
_KILO = 1e3
_ROOM = 1.5
_NO_ROOF = "no core in the shell moved data"
_MOST_ROOFS = 12
_FULL_COLUMN = 12
"""Points of one bandwidth in a panel."""


def draw(findings: Findings, title: str) -> Figure:
    roofs = {point: point.run.roof for point in findings.points if point.run and point.run.roof}
    if not roofs:
        raise AbsentError(_NO_ROOF)
    places = {
        point: (roof.bandwidth / _GIGA, _GIGA / (point.figure(JOB_TIME) or 1) / _KILO)
        for point, roof in roofs.items()
    }
    columns = len({x for x, _ in places.values()})
    encoding = encode(findings, list(roofs), full_panel=_FULL_COLUMN * columns)

    def corner(points: Sequence[Point]) -> tuple[float, float]:
        """Of the roof that lies over all of theirs."""
        level = max(roofs[each].core_rate for each in points)
        return level * min(roofs[each].bytes_a_job for each in points) / _GIGA, level / _KILO

    def under_each_roof(points: Sequence[Point]) -> list[list[Point]]:
        """Roofs that a reader could not tell apart are drawn as one, the highest."""
        kinds = grouped(points, lambda p: f"{roofs[p].core_rate:.2g} {roofs[p].bytes_a_job:.2g}")
        return list(kinds.values())

    def extras(axes: Axes, panel: Panel) -> scatter.Extras:
        groups, lines = under_each_roof(panel.points), []
        if len(groups) > _MOST_ROOFS:
            groups = [panel.points, min(groups, key=lambda each: roofs[each[0]].core_rate)]
        left, right = axes.get_xlim()
        for points in groups:
            ridge, level = corner(points)
            corners = [(left, level * left / ridge), (ridge, level), (right, level)]
            colour, *colours = {encoding.colour_of(each) for each in points}
            dashes, *styles = {encoding.line_of(each) for each in points}
            look = scatter.Line.colour if colours else colour, "-" if styles else dashes
            lines.append(scatter.Line(corners, *look))
        return scatter.Extras(lines)

    def bandwidths(points: Sequence[Point]) -> list[float]:
        xs = [x for each in points for x in (places[each][0], corner([each])[0])]
        return [min(xs) / _ROOM, max(xs) * _ROOM]

    def rates(points: Sequence[Point]) -> list[float]:
        return [min(places[each][1] for each in points) / _ROOM, corner(points)[1]]

    notes = [
        "Sloped roof: limited by the busier bus channel. Flat roof: limited by the core.",
        "A roof takes its points' colour and dashes, or is solid grey if they differ.",
    ]
    if any(len(under_each_roof(panel.points)) > _MOST_ROOFS for panel in encoding.panels):
        notes.append(
            f"Of more than {_MOST_ROOFS} roofs, only the highest and the slowest core's are drawn."
        )
    rulers = (
        Ruler("bandwidth of each bus channel (GB/s)", bandwidths, is_log=True),
        Ruler("thousand jobs per second (simulated)", rates, is_log=True),
    )
    if idle := [point for point in findings.finished if point not in roofs]:
        notes.append(f"Left out, since {_NO_ROOF}: {wording.numbered(idle)[0]}.")
    notes.append(clock_note(findings))
    return scatter.plot(findings, title, encoding, places, rulers, extras=extras, notes=notes)
