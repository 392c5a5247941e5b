"""The folder that `pqvp run --out` writes."""

from pathlib import Path

from pqvp.captions import runs_kem
from pqvp.comparison import Run
from pqvp.comparison_files import image_files, write_kem_plot
from pqvp.outputs import write_json
from pqvp.result import Result


def run_files(folder: Path) -> list[Path]:
    """Every file that a run may write."""
    return [folder / "result.json", *image_files(folder, "kem")]


def write_run(platform: str, result: Result, folder: Path) -> list[Path]:
    """Gives the files written, and removes those that an earlier run would leave stale."""
    written = [folder / "result.json"]
    write_json(written[0], result.data)
    if result.ok and runs_kem(result.data):
        written += write_kem_plot(platform, [Run.ended("", result)], folder)
    for stale in set(run_files(folder)) - set(written):
        stale.unlink(missing_ok=True)
    return written
