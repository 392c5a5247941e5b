"""The platform's throughput, beside the speed at which it was simulated."""

import math

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import EngFormatter, MaxNLocator, NullFormatter

from pqvp.base.units import format_number, format_rounded
from pqvp.comparison.plots import frame
from pqvp.comparison.runs import Comparison
from pqvp.plots import style
from pqvp.running import captions

_ROOM_FOR_LABELS = 1.7


def draw(comparison: Comparison) -> Figure:
    notes = frame.contention_notes(comparison)
    if any(run.too_short_to_time for run in comparison.runs):
        notes.append(captions.ROUGH_NOTE)
    figure = frame.titled_figure(
        comparison,
        "Throughput and simulation speed",
        height=1.1 + 0.55 * len(comparison.runs),
        notes=notes,
    )
    _draw_throughput(figure.add_subplot(1, 2, 1), comparison)
    _draw_speed(figure.add_subplot(1, 2, 2), comparison)
    return figure


def _draw_throughput(axes: Axes, comparison: Comparison) -> None:
    runs = comparison.runs
    frame.fidelity_rows(axes, runs, [frame.timing_label(run) for run in runs])
    rates = {
        run.fidelity: run.figures["workload"]["jobs_per_second"] for run in comparison.finished
    }
    for row, run in enumerate(runs):
        if not run.ok:
            continue
        rate = rates[run.fidelity]
        hatch = style.UNTRUSTED_HATCH if run.misses_contention else None
        axes.barh(row, rate, height=0.66, color=style.FIDELITY_COLOURS[run.fidelity], hatch=hatch)
        text = format_number(rate)
        if comparison.reference and run is not comparison.reference:
            error = rate / rates[comparison.reference.fidelity] - 1
            text += f"\n{frame.against_rtl(error)}"
        if run.misses_contention:
            text += "\nignores contention"
        style.label_bar_end(axes, row, rate, text)
    axes.set_xlim(0, _ROOM_FOR_LABELS * max(rates.values()))
    axes.xaxis.set_major_locator(MaxNLocator(5))
    axes.xaxis.set_major_formatter(EngFormatter(sep=""))
    axes.set_xlabel("throughput (jobs per simulated second)")
    axes.set_title("How fast the hardware is")


def _draw_speed(axes: Axes, comparison: Comparison) -> None:
    """Points, since the length of a bar means nothing on a logarithmic axis."""
    runs = comparison.runs
    axes.set_xscale("log")
    frame.fidelity_rows(axes, runs, [run.label for run in runs])
    speeds = []
    for row, run in enumerate(runs):
        if not (speed := run.simulation_speed):
            continue
        speeds.append(speed)
        axes.plot(speed, row, "o", markersize=11, color=style.FIDELITY_COLOURS[run.fidelity])
        text = f" {captions.ROUGH_MARK if run.too_short_to_time else ''}{format_rounded(speed)}"
        speedup = comparison.speedup(run)
        if speedup and run is not comparison.reference:
            text += f"\n {format_rounded(speedup)}× RTL"
        style.label_bar_end(axes, row, speed, text)
    if speeds:
        axes.set_xlim(10 ** math.floor(math.log10(min(speeds) / 1.3)), max(speeds) * 10)
    axes.xaxis.set_major_formatter(EngFormatter(sep=""))
    axes.xaxis.set_minor_formatter(NullFormatter())
    axes.set_xlabel("speed (jobs per host CPU second, log scale)")
    axes.set_title("How fast the model runs")
