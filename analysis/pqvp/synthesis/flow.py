"""The steps from RTL to area."""

import graphlib
import time
from collections.abc import Callable
from pathlib import Path

from pqvp import reads
from pqvp.config import Config
from pqvp.errors import PqvpError
from pqvp.ownership import digest_of
from pqvp.synthesis import cache, netlist, yosys
from pqvp.synthesis.area import KNOWN_CELLS, Area
from pqvp.synthesis.designs import Design, Unit, around, designs, digest
from pqvp.synthesis.netlist import CORE_BOX, Netlist
from pqvp.synthesis.yosys import SynthesisError

_ENTRY_FORMAT = 1
"""Raise it when netlist.from_yosys changes."""

Announce = Callable[[str], None]


def areas(config: Config, announce: Announce = lambda _: None) -> dict[str, Area]:
    """For each accelerator and RTL block, by name. `announce` is told of each run of Yosys.

    Raises InputError if there is no Yosys, and SynthesisError for RTL that is not hardware.
    """
    yosys.find()
    return {name: area_of(design, announce) for name, design in designs(config).items()}


def check(config: Config) -> list[str]:
    """Raises as `areas` does, but only elaborates, which is far quicker. Gives the devices."""
    tool, found = yosys.find(), designs(config)
    for design in found.values():
        yosys.elaborate(tool, design.whole)
    return list(found)


def files_read(config: Config, devices: list[str]) -> list[Path]:
    """Those beyond the listed ones, even of a design that cannot be synthesized."""
    tool, found = yosys.find(), designs(config)
    names: list[str] = []
    for unit in (found[device].core for device in devices):
        known = _look_up(_key(tool, unit), unit)
        names += known[1] if known else yosys.sought_for(tool, unit)
    return [path for path in map(Path, names) if reads.stamp_of(path)]


def area_of(design: Design, announce: Announce) -> Area:
    core = _mapped(design.core, announce)
    shell = None
    if design.shell:
        ports = [(direction, name, len(nets)) for name, (direction, nets) in core.ports.items()]
        unit = around(design.shell, CORE_BOX, sorted(ports))
        shell = _mapped(unit, announce)
    try:
        return Area(netlist.resources(core), netlist.resources(core, shell))
    except graphlib.CycleError:
        raise SynthesisError(f"{design.core.top} closes a loop with no register in it") from None


def _mapped(unit: Unit, announce: Announce) -> Netlist:
    tool = yosys.find()
    key = _key(tool, unit)
    if known := _look_up(key, unit):
        return known[0]
    announce(unit.top)
    with cache.claimed(key):
        if known := _look_up(key, unit):
            return known[0]
        start = time.time_ns()
        design, sought = yosys.synthesize(tool, unit)
        made = netlist.from_yosys(design)
        if unknown := made.cells.keys() - KNOWN_CELLS:
            raise SynthesisError(
                f"{unit.top} needs cells whose area is unknown: {', '.join(sorted(unknown))}"
            )
        entry = _entry(key, unit, sorted(sought))
        if _key(tool, unit) != key or any(_edited(*each, start) for each in sought.items()):
            raise PqvpError(f"the sources of {unit.top} changed during synthesis; run it again")
        reads.remember(key, sorted(sought))
        cache.store(entry, made)
        return made


def _key(tool: yosys.Yosys, unit: Unit) -> str:
    return digest([_ENTRY_FORMAT, tool.banner, yosys.script(unit), unit.digest()])


def _entry(key: str, unit: Unit, sought: list[str]) -> str:
    """A design that reads only its listed files is the same wherever they lie."""
    contents = {name: digest_of(Path(name)) for name in sought}
    return digest([key, list(map(str, unit.search_path)), contents]) if sought else key


def _look_up(key: str, unit: Unit) -> tuple[Netlist, list[str]] | None:
    """With the files that Yosys sought."""
    for sought in ([], *reads.earlier(key)):
        if known := cache.load(_entry(key, unit, sought)):
            return known, sought
    return None


def _edited(name: str, was_found: bool, start_ns: int) -> bool:
    if not reads.stamp_of(Path(name)):
        return was_found
    return not was_found or start_ns <= Path(name).stat().st_ctime_ns <= time.time_ns()
