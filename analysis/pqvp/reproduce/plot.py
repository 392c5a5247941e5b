"""A paper's cycles against those of each fidelity, and the residual."""

from collections.abc import Mapping, Sequence

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import FuncFormatter, LogLocator, MaxNLocator, NullLocator

from pqvp.base.catalogue import FIDELITIES
from pqvp.base.units import format_difference
from pqvp.plots import style
from pqvp.reproduce.reproduction import Design, Row
from pqvp.running import captions

_ROW_INCHES = 0.2
_LEGEND_AND_AXIS_INCHES = 1.0
# Each marker is smaller than the one under it, so that equal values all stay visible.
_MARKER_POINTS = {"lt": 12.0, "at": 8.5, "rtl": 5.0}
_PAPER_POINTS = 14.0
_CLEAR_OF_MARKERS = (11, 0)


def draw(design: Design) -> Figure:
    paper = design.paper
    lines = _lines(design)
    figure = style.captioned_figure(
        f"{paper.name}: the paper's cycles against LT, AT and RTL",
        captions.citation(paper.title, paper.authors),
        height=_LEGEND_AND_AXIS_INCHES + _ROW_INCHES * len(lines),
        notes=[paper.explanation],
    )
    grid = figure.add_gridspec(1, 2, width_ratios=(5, 2))
    cycles, residuals = figure.add_subplot(grid[0]), figure.add_subplot(grid[1])
    rows = {y: line for y, line in enumerate(lines) if isinstance(line, Row)}
    _draw_cycles(cycles, rows)
    cycles.set_xlabel(f"one {paper.job} (cycles, log scale)")
    _draw_residuals(residuals, rows)
    for axes in (cycles, residuals):
        axes.set_ylim(len(lines) - 0.2, -0.7)
        axes.tick_params(axis="y", length=0, labelsize=8)
        axes.grid(axis="y")
    cycles.set_yticks(list(rows), [row.point.label for row in rows.values()])
    cycles.set_ylabel("design point")
    residuals.set_yticks(list(rows), [""] * len(rows))
    for y, line in enumerate(lines):
        if isinstance(line, str):
            across = cycles.get_yaxis_transform()
            cycles.text(0.01, y, line, size=8, style="italic", va="center", transform=across)
    handles = [_marker(name, [], []) for name in ("paper", *FIDELITIES)]
    cycles.legend(handles=handles, loc="lower left", bbox_to_anchor=(0, 1), ncols=len(handles))
    return figure


def _lines(design: Design) -> list[Row | str]:
    """Rows under headings. A count that the paper repeats for another FPGA is drawn once."""
    groups: dict[str, dict[tuple[str, int | None], Row]] = {}
    for row in design.rows:
        parts = (captions.listed(row.series.phases), captions.parameters(row.series.fixed))
        group = groups.setdefault(": ".join(filter(None, parts)), {})
        group.setdefault((row.measurement.name, row.point.cycles), row)
    lines: list[Row | str] = []
    for heading, group in groups.items():
        lines += [heading, *group.values()]
    return lines


def _draw_cycles(axes: Axes, rows: dict[int, Row]) -> None:
    """Points, since the length of a bar means nothing on a logarithmic axis."""
    axes.set_xscale("log")
    everything: list[float] = []
    for y, row in rows.items():
        counts = {"paper": row.point.cycles} | {name: row.cycles(name) for name in FIDELITIES}
        known = {name: count for name, count in counts.items() if count is not None}
        _mark(axes, y, known)
        everything += known.values()
        if known:
            theirs = "not given" if row.point.cycles is None else f"{row.point.cycles:,}"
            ours = "" if row.ours is None else f", ours {row.ours:,.0f}"
            _label(axes, max(known.values()), y, f"paper {theirs}{ours}")
    low, high = min(everything), max(everything)
    span = max(high / low, 2)
    axes.set_xlim(low / span**0.1, high * span**0.75)
    axes.xaxis.set_major_locator(LogLocator(base=2 if span < 30 else 10))
    axes.xaxis.set_minor_locator(NullLocator())
    axes.xaxis.set_major_formatter(FuncFormatter(lambda value, _: f"{value:,.0f}"))


def _draw_residuals(axes: Axes, rows: dict[int, Row]) -> None:
    axes.axvline(0, color="black", linewidth=0.8, zorder=1)
    everything = [0.0]
    for y, row in rows.items():
        counts = {name: count for name in FIDELITIES if (count := row.cycles(name)) is not None}
        published = row.point.cycles
        known = {} if published is None else {name: n - published for name, n in counts.items()}
        _mark(axes, y, known)
        everything += known.values()
        if row.residual is not None:
            _label(axes, row.residual, y, format_difference(row.residual))
        axes.text(
            1.02,
            y,
            _remark(row),
            size=8,
            va="center",
            color=style.QUIET_COLOUR if row.measurement.sound else style.FAILURE_COLOUR,
            transform=axes.get_yaxis_transform(),
        )
    margin = 1 + 0.15 * (max(everything) - min(everything))
    room_for_label = 0.2 * (max(everything) - min(everything))
    axes.set_xlim(min(everything) - margin, max(everything) + margin + room_for_label)
    axes.xaxis.set_major_locator(MaxNLocator(5, integer=True))
    axes.set_title("residual")
    axes.set_xlabel("ours - paper (cycles)")


def _remark(row: Row) -> str:
    measurement = row.measurement
    absent = [name for name in FIDELITIES if row.cycles(name) is None]
    words = ", ".join(f"{name.upper()} {measurement.outcome(name)}" for name in absent)
    return words if measurement.sound or "failed" in words else "the runs disagree"


def _mark(axes: Axes, y: int, values: Mapping[str, float]) -> None:
    for name, value in values.items():
        axes.add_line(_marker(name, [value], [y]))


def _marker(name: str, xs: Sequence[float], ys: Sequence[int]) -> Line2D:
    line = Line2D(xs, ys, linestyle="", zorder=3)
    if name == "paper":
        line.set(marker="|", markersize=_PAPER_POINTS, color="black", label=name, zorder=4)
    else:
        colour = style.FIDELITY_COLOURS[name]
        line.set(marker="o", markersize=_MARKER_POINTS[name], color=colour, label=name.upper())
        line.set_markeredgewidth(0)
    return line


def _label(axes: Axes, x: float, y: int, text: str) -> None:
    axes.annotate(
        text,
        (x, y),
        _CLEAR_OF_MARKERS,
        textcoords="offset points",
        va="center",
        size=8,
        bbox={"facecolor": "white", "linewidth": 0, "pad": 1},
    )
