"""The steps from RTL to area."""

import graphlib
import time
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from pqvp.base.errors import PqvpError
from pqvp.base.ownership import digest_of
from pqvp.inputs.config import Config
from pqvp.running import reads, simulator
from pqvp.running.files_read import with_own_rtl
from pqvp.running.identity import digest
from pqvp.silicon import cache, netlist, yosys
from pqvp.silicon.area import KNOWN_CELLS, Area, Resources
from pqvp.silicon.designs import Design, Unit, around, around_nothing, designs
from pqvp.silicon.netlist import CORE_BOX, Netlist
from pqvp.silicon.yosys import SynthesisError

_ENTRY_FORMAT = 1
"""Raise it when netlist.from_yosys changes."""

Announce = Callable[[str], None]


def areas(config: Config, announce: Announce = lambda _: None) -> dict[str, Area]:
    """For each accelerator and RTL block, by name. `announce` is told of each run of Yosys.

    Raises InputError if there is no Yosys, and SynthesisError for RTL that is not hardware.
    """
    tool, found = yosys.find(), designs(config)
    vet(config, {name: d for name, d in found.items() if not _look_up(_key(tool, d.core), d.core)})
    return {name: area_of(design, announce) for name, design in found.items()}


def vet(config: Config, found: dict[str, Design]) -> list[str]:
    """Refuses what a run would of users' RTL, and gives a warning for what it takes as 0."""
    warnings = []
    for name in (name for name, design in found.items() if design.core.is_users):
        outline = simulator.outline(config.data, name)
        warnings += [
            f"{port['undriven']}, so it is 0" for port in outline["ports"] if port["undriven"]
        ]
        if inputs := outline["open_inputs"]:
            warnings.append(
                f"nothing drives these inputs of {name}, so they are 0: {', '.join(inputs)}"
            )
    return warnings


def check(config: Config) -> list[str]:
    """Only elaborates, which is far quicker than `areas`. Gives the devices."""
    tool, found = yosys.find(), designs(config)
    real = [name for name, design in found.items() if design.assumed is None]
    for name in real:
        yosys.elaborate(tool, found[name].whole)
    return real


def files_read(config: Config) -> list[Path]:
    """With those that no setting names, even of a design that cannot be synthesized."""
    tool, names = yosys.find(), [str(path) for path in config.inputs]
    for device, design in designs(config).items():
        is_users = device in with_own_rtl(config) or "plugins" in config.data
        if is_users and design.assumed is None:
            known = _look_up(_key(tool, design.core), design.core)
            names += known[1] if known else yosys.sought_for(tool, design.core)
            names += map(str, design.core.files)
    return [path for path in map(Path, names) if reads.stamp_of(path)]


def area_of(design: Design, announce: Announce) -> Area:
    if design.shell and design.assumed is not None:
        alone = netlist.resources(_mapped(around_nothing(design.shell, CORE_BOX), announce))
        return Area(Resources.of({}, 0), alone, design.assumed)
    if design.around:
        own = area_of(replace(design, around=None), announce).core
        return Area(own, own + area_of(design.around, announce).total)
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
