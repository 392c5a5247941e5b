"""The steps from RTL to area."""

import graphlib
from collections.abc import Callable

from pqvp.config import Config
from pqvp.errors import PqvpError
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
    tool, sources = yosys.find(), unit.digest()
    key = digest([_ENTRY_FORMAT, tool.banner, yosys.script(unit), sources])
    if known := cache.load(key):
        return known
    announce(unit.top)
    with cache.claimed(key):
        if known := cache.load(key):
            return known
        made = netlist.from_yosys(yosys.synthesize(tool, unit))
        if unknown := made.cells.keys() - KNOWN_CELLS:
            raise SynthesisError(
                f"{unit.top} needs cells whose area is unknown: {', '.join(sorted(unknown))}"
            )
        if unit.digest() != sources:
            raise PqvpError(f"the sources of {unit.top} changed during synthesis; run it again")
        cache.store(key, made)
        return made
