"""The folder that `pqvp compare --out` writes."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

from pqvp.base.catalogue import FIDELITIES
from pqvp.base.outputs import fill_folder
from pqvp.base.ownership import json_bytes
from pqvp.comparison.runs import Comparison, Run, comparison_json
from pqvp.plots.images import image_files, images

SPLIT_PLOTS = ("kem", "signature")
"""Each is named for its workload."""
_PLOTS = ("time", "traffic", "throughput", *SPLIT_PLOTS)


def comparison_files(folder: Path) -> list[Path]:
    """Every file that a comparison may write."""
    results = [folder / f"{name}.json" for name in (*FIDELITIES, "compare")]
    return results + [file for plot in _PLOTS for file in image_files(folder, plot)]


def write_comparison(comparison: Comparison, folder: Path) -> list[Path]:
    """Gives the files written, and removes those that an earlier comparison would leave stale."""
    documents = {run.fidelity: run.result.data for run in comparison.runs if run.result}
    documents["compare"] = comparison_json(comparison)
    files = {f"{name}.json": json_bytes(data) for name, data in documents.items()}
    if comparison.runs_scheme:
        files |= split_plot(comparison.platform, comparison.runs)
    elif comparison.working_accelerators and all(run.counts_jobs for run in comparison.finished):
        files |= _job_plots(comparison)
    return fill_folder(folder, files, stale=comparison_files(folder))


def split_plot(platform: str, runs: Sequence[Run]) -> dict[str, bytes]:
    from pqvp.comparison.plots import kem_split

    workload = next(run.figures for run in runs if run.ok)["config"]["workload"]
    return images(workload["name"], lambda: kem_split.draw(platform, runs))


def _job_plots(comparison: Comparison) -> dict[str, bytes]:
    from pqvp.comparison.plots import throughput, time_breakdown, traffic

    return (
        images("time", partial(time_breakdown.draw, comparison))
        | images("traffic", partial(traffic.draw, comparison))
        | images("throughput", partial(throughput.draw, comparison))
    )
