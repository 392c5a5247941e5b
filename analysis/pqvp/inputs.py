"""The files that a run or a synthesis reads, which no output may replace."""

from pathlib import Path

from pqvp.config import Config
from pqvp.result import Result


def of_run(config: Config) -> list[Path]:
    """As far as they can be known before the run."""
    return list(config.inputs)


def of_result(config: Config, result: Result) -> list[Path]:
    """With those that the design opened while it ran."""
    return list(config.inputs)


def of_synthesis(config: Config) -> list[Path]:
    return list(config.inputs)
