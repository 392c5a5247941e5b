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

_READ = ("read_slang -j 1 --ignore-timing --ignore-assertions --unroll-limit 1000000 -f design.f",)
_MAP = ("synth_xilinx -family xcup -flatten -noiopad -noclkbuf", "write_json design.json")
# The debugger's port is there for simulation alone.
_DROP_DEBUG_PORT = "delete -output o:debug_*"

Announce = Callable[[str], None]


def areas(config: Config, announce: Announce = lambda _: None) -> dict[str, Area]:
    """For each accelerator and RTL block, by name. `announce` is told of each run of Yosys.

    Raises InputError if there is no Yosys, and SynthesisError for RTL that is not hardware.
    """
    yosys.find()
    return {name: _area(design, announce) for name, design in designs(config).items()}


def check(config: Config) -> None:
    """Raises as `areas` does."""
    areas(config)


def _area(design: Design, announce: Announce) -> Area:
    core = _mapped(design.core, (*_READ, *_MAP), announce)
    shell = None
    if design.shell:
        ports = [(direction, name, len(nets)) for name, (direction, nets) in core.ports.items()]
        unit = around(design.shell, CORE_BOX, sorted(ports))
        shell = _mapped(unit, (*_READ, _DROP_DEBUG_PORT, *_MAP), announce)
    try:
        return Area(netlist.resources(core), netlist.resources(core, shell))
    except graphlib.CycleError:
        raise SynthesisError(f"{design.core.top} closes a loop with no register in it") from None


def _mapped(unit: Unit, script: tuple[str, ...], announce: Announce) -> Netlist:
    tool, sources = yosys.find(), unit.digest()
    key = digest([_ENTRY_FORMAT, tool.banner, script, sources])
    if known := cache.load(key):
        return known
    announce(unit.top)
    with cache.claimed(key):
        if known := cache.load(key):
            return known
        made = netlist.from_yosys(yosys.run(tool, unit, script))
        if unknown := made.cells.keys() - KNOWN_CELLS:
            raise SynthesisError(
                f"{unit.top} needs cells whose area is unknown: {', '.join(sorted(unknown))}"
            )
        if unit.digest() != sources:
            raise PqvpError(f"the sources of {unit.top} changed during synthesis; run it again")
        cache.store(key, made)
        return made
