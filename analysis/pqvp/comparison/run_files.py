"""The folder that `pqvp run --out` writes."""

from pathlib import Path

from pqvp.base.outputs import fill_folder
from pqvp.base.ownership import json_bytes
from pqvp.comparison.files import kem_plot
from pqvp.comparison.runs import Run
from pqvp.plots.images import image_files
from pqvp.running.captions import runs_kem
from pqvp.running.result import Result


def run_files(folder: Path) -> list[Path]:
    """Every file that a run may write."""
    return [folder / "result.json", *image_files(folder, "kem")]


def write_run(platform: str, result: Result, folder: Path) -> list[Path]:
    """Gives the files written, and removes those that an earlier run would leave stale."""
    files = {"result.json": json_bytes(result.data)}
    if result.ok and runs_kem(result.data):
        files |= kem_plot(platform, [Run.ended("", result)])
    return fill_folder(folder, files, stale=run_files(folder))
