"""The folder that `pqvp compare --out` writes."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from pqvp.catalogue import FIDELITIES
from pqvp.comparison import Comparison, Run, comparison_json
from pqvp.outputs import fill_folder
from pqvp.ownership import json_bytes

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
    files = {f"{name}.json": json_bytes(data) for name, data in documents.items()}
    if comparison.runs_kem:
        files |= kem_plot(comparison.platform, comparison.runs)
    elif comparison.working_accelerators and all(run.counts_jobs for run in comparison.finished):
        files |= _job_plots(comparison)
    return fill_folder(folder, files, stale=comparison_files(folder))


def kem_plot(platform: str, runs: Sequence[Run]) -> dict[str, bytes]:
    from pqvp.plots import kem_split

    return images("kem", lambda: kem_split.draw(platform, runs))


def images(plot: str, draw: Callable[[], "Figure"]) -> dict[str, bytes]:
    """The plot in each format, by its file's name."""
    from pqvp.plots import style

    with style.house_style():
        figure = draw()
        return {f"{plot}.{suffix}": style.render(figure, suffix) for suffix in _IMAGE_FORMATS}


def _job_plots(comparison: Comparison) -> dict[str, bytes]:
    from pqvp.plots import throughput, time_breakdown, traffic

    return (
        images("time", partial(time_breakdown.draw, comparison))
        | images("traffic", partial(traffic.draw, comparison))
        | images("throughput", partial(throughput.draw, comparison))
    )
