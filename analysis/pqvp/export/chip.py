"""A platform as its firmware sees it, by the simulator's own wiring."""

import re
from dataclasses import dataclass

from pqvp import technology
from pqvp.inputs.config import Config
from pqvp.running import simulator


@dataclass(frozen=True)
class Part:
    """A range of addresses."""

    name: str  # An identifier, unlike any other part's in either case.
    type: str
    base: int
    size: int
    irq: int | None = None
    clock: str | None = None
    has_shell: bool = False
    # Of a peripheral of the CPU: its registers' offsets, by name, and their width.
    registers: dict[str, int] | None = None
    register_bytes: int = 4


@dataclass(frozen=True)
class Chip:
    name: str
    isa: str
    cpu_clock: str
    clocks: dict[str, int]  # Hz
    timer_hz: int
    uart_hz: int
    last_irq: int
    highest_priority: int
    peripherals: list[Part]
    blocks: list[Part]  # Accelerators, each member of a pool, and users' RTL.
    memories: list[Part]
    scratch: list[Part]  # Memory that background traffic overwrites.


def identifier(name: str) -> str:
    """`acc[1]` gives `acc_1`."""
    return re.sub(r"^(?=\d|$)|\W", "_", name.removesuffix("]"), flags=re.ASCII)


def chip_of(config: Config, name: str) -> Chip:
    found = simulator.address_map(technology.clocked(config))
    taken = set()
    for kind in ("peripherals", "blocks", "memories", "scratch"):
        for part in found[kind]:
            part["name"] = identifier(part["name"])
            while part["name"].upper() in taken:
                part["name"] += "_"
            taken.add(part["name"].upper())
        found[kind] = [Part(**part) for part in found[kind]]
    return Chip(name=identifier(name), **found)
