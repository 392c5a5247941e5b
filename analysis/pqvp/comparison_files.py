"""The folder that `pqvp compare --out` writes."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from pqvp.catalogue import FIDELITIES
from pqvp.comparison import Comparison, Run, comparison_json
from pqvp.outputs import write_json, write_whole

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_PLOTS = ("time", "traffic", "throughput", "kem")
_IMAGE_FORMATS = ("png", "svg")


def image_files(folder: Path, plot: str) -> list[Path]:
    return [folder / f"{plot}.{suffix}" for suffix in _IMAGE_FORMATS]


def comparison_files(folder: Path) -> list[Path]:
    """Every file that a comparison may write."""
    results = [folder / f"{name}.json" for name in (*FIDELITIES, "compare")]
    return results + [file for plot in _PLOTS for file in image_files(folder, plot)]


def write_comparison(comparison: Comparison, folder: Path) -> list[Path]:
    """Gives the files written, and removes those that an earlier comparison would leave stale."""
    documents = {run.fidelity: run.result.data for run in comparison.runs if run.result}
    documents["compare"] = comparison_json(comparison)
    written = []
    for name, data in documents.items():
        written.append(folder / f"{name}.json")
        write_json(written[-1], data)
    if comparison.runs_kem:
        written += write_kem_plot(comparison.platform, comparison.runs, folder)
    elif comparison.working_accelerators and all(run.counts_jobs for run in comparison.finished):
        written += _write_job_plots(comparison, folder)
    for stale in set(comparison_files(folder)) - set(written):
        stale.unlink(missing_ok=True)
    return written


def write_kem_plot(platform: str, runs: Sequence[Run], folder: Path) -> list[Path]:
    from pqvp.plots import kem_split

    return _write_plot(folder, "kem", lambda: kem_split.draw(platform, runs))


def _write_job_plots(comparison: Comparison, folder: Path) -> list[Path]:
    from pqvp.plots import throughput, time_breakdown, traffic

    drawings = {"time": time_breakdown.draw, "traffic": traffic.draw, "throughput": throughput.draw}
    return [
        file
        for name, draw in drawings.items()
        for file in _write_plot(folder, name, partial(draw, comparison))
    ]


def _write_plot(folder: Path, name: str, draw: Callable[[], "Figure"]) -> list[Path]:
    from pqvp.plots import style

    files = image_files(folder, name)
    with style.house_style():
        figure = draw()
        for file, suffix in zip(files, _IMAGE_FORMATS, strict=True):
            write_whole(file, style.render(figure, suffix))
    return files
