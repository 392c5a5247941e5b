"""Where a job's time goes."""

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Patch

from pqvp.base.catalogue import Json
from pqvp.base.units import format_number, format_time
from pqvp.comparison.plots import frame
from pqvp.comparison.runs import Comparison
from pqvp.plots import style
from pqvp.running.result import count_of

# Fill and text colours. The fills are from Paul Tol's muted palette, unlike any fidelity's.
_PARTS = {
    "load": ("#DDCC77", "black"),
    "compute": ("#332288", "white"),
    "output": ("#AA4499", "white"),
    "stall": ("#CC6677", "black"),
    "drain": ("#661100", "white"),
    "driver": ("#CCCCCC", "black"),
}
_ROOM_FOR_TOTALS = 1.36
_AXIS_SHARE_OF_A_DIGIT = 0.0115


def job_cycles(result: Json, name: str) -> dict[str, float]:
    """The parts of a mean job, in the device's cycles. They add up to the time a job."""
    device = result["devices"][name]
    elapsed = result["time_ns"] * device["clock_hz"] / 1e9 * count_of(result, name)
    totals = {
        "load": device["load_cycles"],
        "compute": device["compute_cycles"],
        "output": device["output_cycles"],
        "stall": device["stall_cycles"] - device["drain_cycles"],
        "drain": device["drain_cycles"],
        "driver": elapsed - device["busy_cycles"],
    }
    return {part: cycles / device["jobs"] for part, cycles in totals.items()}


def draw(comparison: Comparison) -> Figure:
    names = comparison.working_accelerators
    key = (
        "Each part is summed over the job. Stall: the core waits for a stream. Drain: the stall "
        "after its last cycle, while writes finish. Driver: register accesses and interrupt latency"
        + (". Idle: waiting for another accelerator." if len(names) > 1 else ".")
    )
    renamed = {"driver": "driver or idle"} if len(names) > 1 else {}
    figure = frame.titled_figure(
        comparison,
        "Where a job's time goes",
        height=0.4 + len(names) * (1.0 + 0.5 * len(comparison.runs)),
        notes=[key, *frame.contention_notes(comparison)],
    )
    for index, name in enumerate(names):
        axes = figure.add_subplot(len(names), 1, index + 1)
        _draw_accelerator(axes, comparison, name)
    figure.axes[-1].legend(
        handles=[
            Patch(color=fill, label=renamed.get(part, part)) for part, (fill, _) in _PARTS.items()
        ],
        loc="upper center",
        bbox_to_anchor=(0.5, 0),
        borderaxespad=3.6,
        ncols=len(_PARTS),
    )
    return figure


def _draw_accelerator(axes: Axes, comparison: Comparison, name: str) -> None:
    runs = comparison.runs
    parts = {run.fidelity: job_cycles(run.figures, name) for run in comparison.finished}
    limit = _ROOM_FOR_TOTALS * max(sum(cycles.values()) for cycles in parts.values())
    frame.fidelity_rows(axes, runs, [frame.timing_label(run) for run in runs])
    axes.set_xlim(0, limit)
    axes.set_xlabel("mean time per job (cycles of the accelerator's clock)")
    axes.set_title(frame.accelerator_title(comparison, name))
    for row, run in enumerate(runs):
        if not run.ok:
            continue
        end = _stack(axes, row, parts[run.fidelity], limit, faint=run.misses_contention)
        each_ns = (
            run.figures["time_ns"]
            * count_of(run.figures, name)
            / run.figures["devices"][name]["jobs"]
        )
        text = f"{format_number(end)} cycles, {format_time(each_ns)}"
        error = comparison.time_error(run)
        if error is not None and run is not comparison.reference:
            text += f"\n{frame.against_rtl(error)}"
        if run.misses_contention:
            text += "\nignores contention"
        style.label_bar_end(axes, row, end, text)


def _stack(axes: Axes, row: int, parts: dict[str, float], limit: float, *, faint: bool) -> float:
    """Draws the parts end to end, and gives their sum."""
    start = 0.0
    for part, cycles in parts.items():
        fill, ink = _PARTS[part]
        hatch = style.UNTRUSTED_HATCH if faint else None
        axes.barh(row, cycles, left=start, height=0.66, color=fill, hatch=hatch)
        label = format_number(round(cycles, 1 if cycles < 10 else 0))
        if cycles / limit > _AXIS_SHARE_OF_A_DIGIT * (len(label) + 0.5):
            backing = {"facecolor": fill, "linewidth": 0, "pad": 1}
            middle = start + cycles / 2
            axes.text(
                middle, row, label, color=ink, size=8.5, ha="center", va="center", bbox=backing
            )
        start += cycles
    return start
