"""Memory traffic by operand."""

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Patch

from pqvp.base.units import format_number
from pqvp.comparison.plots import frame
from pqvp.comparison.runs import Comparison
from pqvp.plots import style

_GROUP_WIDTH = 0.84
_DIRECTIONS = {"read": "read", "write": "written"}


def draw(comparison: Comparison) -> Figure:
    names = comparison.working_accelerators
    figure = frame.titled_figure(
        comparison, "Memory traffic by operand", height=0.4 + 3.0 * len(names)
    )
    for index, name in enumerate(names):
        axes = figure.add_subplot(len(names), 1, index + 1)
        _draw_accelerator(axes, comparison, name)
    figure.axes[-1].legend(
        handles=[
            Patch(color=style.FIDELITY_COLOURS[run.fidelity], label=run.label)
            if run.ok
            else Patch(fill=False, color=style.FAILURE_COLOUR, label=f"{run.label}: {run.outcome}")
            for run in comparison.runs
        ],
        loc="upper center",
        bbox_to_anchor=(0.5, 0),
        borderaxespad=3.6,
        ncols=len(comparison.runs),
    )
    return figure


def _draw_accelerator(axes: Axes, comparison: Comparison, name: str) -> None:
    operands = comparison.finished[0].figures["devices"][name]["operands"]
    width = _GROUP_WIDTH / len(comparison.runs)
    for index, run in enumerate(comparison.runs):
        places = [
            group + (index + 0.5) * width - _GROUP_WIDTH / 2 for group in range(len(operands))
        ]
        if not run.ok:
            for place in places:
                axes.text(
                    place,
                    0,
                    f" {run.outcome}",
                    color=style.FAILURE_COLOUR,
                    rotation=90,
                    ha="center",
                    va="bottom",
                )
            continue
        device = run.figures["devices"][name]
        sizes, bursts = (
            [device["operands"][operand][key] / device["jobs"] for operand in operands]
            for key in ("bytes", "bursts")
        )
        bars = axes.bar(places, sizes, width * 0.94, color=style.FIDELITY_COLOURS[run.fidelity])
        labels = [
            f"{format_number(size)} B\n{format_number(count)} burst{'' if count == 1 else 's'}"
            for size, count in zip(sizes, bursts, strict=True)
        ]
        axes.bar_label(bars, labels, padding=2, size=8)
    axes.set_xticks(
        range(len(operands)),
        [f"{operand} ({_DIRECTIONS[moved['direction']]})" for operand, moved in operands.items()],
    )
    axes.set_xlim(-0.5, len(operands) - 0.5)
    axes.margins(y=0.2)
    axes.tick_params(axis="x", length=0)
    axes.grid(axis="y")
    axes.set_xlabel("operand")
    axes.set_ylabel("mean traffic per job (bytes)")
    axes.set_title(frame.accelerator_title(comparison, name))
