"""What a comparison's plots share: titles, notes and a row for each fidelity."""

import textwrap
from collections.abc import Sequence

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter

from pqvp.base.units import format_error
from pqvp.comparison.runs import Comparison, Run
from pqvp.plots import style
from pqvp.running import captions


def titled_figure(
    comparison: Comparison, subject: str, *, height: float, notes: Sequence[str] = ()
) -> Figure:
    """A figure that says what was run, with `height` inches left for its axes."""
    figures = comparison.finished[0].figures
    fidelities = captions.listed([run.label for run in comparison.runs])
    caption = (
        f"{comparison.platform}: {captions.workload_caption(figures)}, "
        f"{captions.platform_caption(figures)}"
    )
    notes = [*notes, *captions.assumed_notes(figures)]
    return style.captioned_figure(f"{subject}: {fidelities}", caption, height=height, notes=notes)


def contention_notes(comparison: Comparison) -> list[str]:
    is_needed = any(run.misses_contention for run in comparison.runs)
    return [captions.CONTENTION_NOTE] if is_needed else []


def timing_label(run: Run) -> str:
    return run.label + (captions.CONTENTION_MARK if run.misses_contention else "")


def against_rtl(error: float) -> str:
    return f"{format_error(error)} against RTL" if error else "equal to RTL"


def fidelity_rows(axes: Axes, runs: Sequence[Run], labels: Sequence[str]) -> None:
    """Gives run k the row at y = k, from the top. A failed run gets a word, never a bar of 0."""
    axes.set_yticks(range(len(runs)), labels)
    axes.set_ylim(len(runs) - 0.4, -0.6)
    axes.set_ylabel("fidelity")
    axes.tick_params(axis="y", length=0)
    axes.grid(axis="x")
    axes.xaxis.set_major_formatter(FuncFormatter(lambda value, _: f"{value:,.10g}"))
    for row, run in enumerate(runs):
        if not run.ok:
            across = axes.get_yaxis_transform()
            axes.text(
                0.01, row, run.outcome, color=style.FAILURE_COLOUR, va="center", transform=across
            )


def accelerator_title(comparison: Comparison, name: str) -> str:
    caption = captions.accelerator_caption(comparison.finished[0].figures, name)
    return textwrap.fill(f"{name}: {caption}", 100)
