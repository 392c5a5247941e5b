"""The folder that `pqvp run --out` writes."""

from pathlib import Path

from pqvp.base.outputs import fill_folder
from pqvp.base.ownership import json_bytes
from pqvp.comparison.files import SPLIT_PLOTS, split_plot
from pqvp.comparison.runs import Run
from pqvp.plots.images import image_files
from pqvp.running.captions import runs_scheme
from pqvp.running.result import Result


def run_files(folder: Path) -> list[Path]:
    """Every file that a run may write."""
    plots = [file for plot in SPLIT_PLOTS for file in image_files(folder, plot)]
    return [folder / "result.json", *plots]


def write_run(platform: str, result: Result, folder: Path) -> list[Path]:
    """Gives the files written, and removes those that an earlier run would leave stale."""
    files = {"result.json": json_bytes(result.data)}
    if result.ok and runs_scheme(result.data):
        files |= split_plot(platform, [Run.ended("", result)])
    return fill_folder(folder, files, stale=run_files(folder))
