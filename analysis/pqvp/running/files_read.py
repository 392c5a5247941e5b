"""The files that a run reads, which no output may replace."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from pqvp.inputs.config import Config
from pqvp.running import simulator
from pqvp.running.reads import Stamp
from pqvp.running.result import Result

Sought = list[tuple[str, Stamp]]
"""The files that RTL or its tools read or sought in vain, beyond those that a manifest lists. Each
has its stamp of that moment, and comes again if it changed. A relative name starts at the current
folder."""


def of_run(config: Config) -> list[Path]:
    """As far as they can be known before the run, even of a design that does not compile."""
    if not may_read_more(config):
        return list(config.inputs)
    with logged(config) as (watched, sought), tempfile.TemporaryFile() as ignored:
        simulator.call(["inputs", *with_own_rtl(config)], watched.data, log=ignored)
    return [*config.inputs, *(Path(name) for name, stamp in sought if stamp)]


def of_result(config: Config, result: Result) -> list[Path]:
    """With those that the design opened while it ran."""
    return [*config.inputs, *result.inputs]


def with_own_rtl(config: Config) -> list[str]:
    """The devices whose RTL may read files that no setting names."""
    return [
        name
        for name, each in config.data["devices"].items()
        if name in config.blocks
        or each.get("core_rtl")
        or ("plugins" in config.data and each.get("fidelity") == "rtl")
    ]


def may_read_more(config: Config) -> bool:
    return "plugins" in config.data or bool(with_own_rtl(config))


@contextmanager
def logged(config: Config) -> Iterator[tuple[Config, Sought]]:
    """Gives the configuration to run, and a list that on leaving holds what the run sought."""
    sought: Sought = []
    if not may_read_more(config):
        yield config, sought
        return
    with tempfile.NamedTemporaryFile(prefix="pqvp-") as log:
        settings = config.data.get("inputs", {}) | {"log": log.name}
        yield replace(config, data=config.data | {"inputs": settings}), sought
        for record in os.fsdecode(log.read()).split("\0")[:-1]:
            stamp, _, name = record.partition(" ")
            sought.append((name, tuple(map(int, stamp.split(","))) if stamp else None))
