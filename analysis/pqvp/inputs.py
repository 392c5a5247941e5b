"""The files that a run or a synthesis reads, which no output may replace."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from pqvp import simulator
from pqvp.config import Config
from pqvp.reads import Stamp
from pqvp.result import Result

Sought = list[tuple[str, Stamp]]
"""The files that RTL or its tools read or sought in vain, beyond those that a manifest lists. Each
has its stamp of that moment, and comes again if it changed. A relative name starts at the current
folder."""


def of_run(config: Config) -> list[Path]:
    """As far as they can be known before the run, even of a design that does not compile."""
    if not (devices := with_own_rtl(config)):
        return list(config.inputs)
    with logged(config) as (watched, sought), tempfile.TemporaryFile() as ignored:
        simulator.call(["inputs", *devices], watched.data, log=ignored)
    return [*config.inputs, *(Path(name) for name, stamp in sought if stamp)]


def of_result(config: Config, result: Result) -> list[Path]:
    """With those that the design opened while it ran."""
    return [*config.inputs, *result.inputs]


def of_synthesis(config: Config) -> list[Path]:
    from pqvp.synthesis.flow import files_read

    devices = with_own_rtl(config)
    return [*config.inputs, *(files_read(config, devices) if devices else ())]


def with_own_rtl(config: Config) -> list[str]:
    """The devices whose RTL may read files that no setting names."""
    devices = config.data["devices"]
    return [*config.blocks, *(name for name, each in devices.items() if each.get("core_rtl"))]


@contextmanager
def logged(config: Config) -> Iterator[tuple[Config, Sought]]:
    """Gives the configuration to run, and a list that on leaving holds what the run sought."""
    sought: Sought = []
    if not with_own_rtl(config):
        yield config, sought
        return
    with tempfile.NamedTemporaryFile(prefix="pqvp-") as log:
        settings = config.data.get("inputs", {}) | {"log": log.name}
        yield replace(config, data=config.data | {"inputs": settings}), sought
        for record in os.fsdecode(log.read()).split("\0")[:-1]:
            stamp, _, name = record.partition(" ")
            sought.append((name, tuple(map(int, stamp.split(","))) if stamp else None))
