"""Throughput against the bus's bandwidth, under the bus's and the core's ceilings."""

from matplotlib.figure import Figure

from pqvp.plots import marks
from pqvp.report.columns import JOB_TIME
from pqvp.report.findings import Findings, grouped
from pqvp.report.points import Point, describe
from pqvp.sweeps.goals import Cell

_GIGA = 1e9
_KILO = 1e3
_ROOM = 2.0


def draw(findings: Findings, title: str) -> Figure:
    roofs = {point: point.run.roof for point in findings.points if point.run and point.run.roof}
    if not roofs:
        raise marks.AbsentError("no accelerator moved data")
    places = {
        point: (roof.bandwidth / _GIGA, _GIGA / (point.figure(JOB_TIME) or 1) / _KILO)
        for point, roof in roofs.items()
    }

    def kind(point: Point) -> tuple[Cell, str]:
        """A variant's roofs that a reader could not tell apart are drawn as one, the highest."""
        roof = roofs[point]
        return point.cells.get("variant"), f"{roof.core_rate:.2g} {roof.bytes_a_job:.2g}"

    groups = grouped(roofs, kind)
    notes = ["Slope: a job's bytes fill the busier channel. Level: the core never waits."]
    if is_few := len(groups) <= marks.MOST_SERIES:
        series = marks.as_series(
            (describe(each) or f"as #{each[0].number}", each) for each in groups.values()
        )
        ceilings = [(each.colour, each.points) for each in series]
    else:
        series = marks.broad_series(list(roofs))
        by_height = sorted(groups.values(), key=lambda each: roofs[each[0]].core_rate)
        ceilings = [("#444444", list(roofs)), ("#AAAAAA", by_height[0])]
        notes.append(
            f"Of {len(groups):,} roofs, the dark lies over all, and the pale is the slowest core's."
        )
    notes.append(" ".join([*marks.hollow_note(list(roofs)), marks.CLOCK_NOTE]))
    keys = [each.key for each in series if len(series) > 1 or not is_few]
    figure, axes = marks.frame(findings, title, list(roofs), notes=notes, keys=keys, height=4.4)

    corners = []
    for colour, points in ceilings:
        level = max(roofs[each].core_rate for each in points)
        size = min(roofs[each].bytes_a_job for each in points)
        corners.append((colour, level * size / _GIGA, level / _KILO))
    xs = [x for x, _ in places.values()] + [ridge for _, ridge, _ in corners]
    left, right = min(xs) / _ROOM, max(xs) * _ROOM
    ys = [y for _, y in places.values()]
    for colour, ridge, level in corners:
        axes.plot([left, ridge, right], [level * left / ridge, level, level], color=colour, lw=1.1)
        ys.append(level)
    for each in series:
        marks.scatter(axes, each, places.__getitem__, len(places))
    bottom, top = min(ys) / _ROOM, max(ys) * 1.3
    marks.scale_axis(axes, "x", "bandwidth of each bus channel (GB/s)", [left, right], log=True)
    marks.scale_axis(axes, "y", "thousand jobs a second (simulated)", [bottom, top], log=True)
    axes.set(xlim=(left, right), ylim=(bottom, top))
    return figure
