"""The folder that `pqvp compare --out` writes."""

from pathlib import Path

from pqvp.catalogue import FIDELITIES
from pqvp.comparison import Comparison, comparison_json
from pqvp.outputs import write_json, write_whole

_PLOTS = ("time", "traffic", "throughput")
_IMAGE_FORMATS = ("png", "svg")


def comparison_files(folder: Path) -> list[Path]:
    """Every file that a comparison may write."""
    results = [f"{name}.json" for name in (*FIDELITIES, "compare")]
    images = [f"{plot}.{suffix}" for plot in _PLOTS for suffix in _IMAGE_FORMATS]
    return [folder / name for name in results + images]


def write_comparison(comparison: Comparison, folder: Path) -> list[Path]:
    """Gives the files written, and removes those that an earlier comparison would leave stale."""
    documents = {run.fidelity: run.result.data for run in comparison.runs if run.result}
    documents["compare"] = comparison_json(comparison)
    written = []
    for name, data in documents.items():
        written.append(folder / f"{name}.json")
        write_json(written[-1], data)
    # The plots are of a workload's mean job.
    if comparison.working_accelerators and all(run.counts_jobs for run in comparison.finished):
        written += _write_plots(comparison, folder)
    for stale in set(comparison_files(folder)) - set(written):
        stale.unlink(missing_ok=True)
    return written


def _write_plots(comparison: Comparison, folder: Path) -> list[Path]:
    from pqvp.plots import style, throughput, time_breakdown, traffic

    written = []
    drawings = (time_breakdown.draw, traffic.draw, throughput.draw)
    with style.house_style():
        for name, draw in zip(_PLOTS, drawings, strict=True):
            figure = draw(comparison)
            for suffix in _IMAGE_FORMATS:
                written.append(folder / f"{name}.{suffix}")
                write_whole(written[-1], style.render(figure, suffix))
    return written
