"""A mapped netlist, cut down to what counting cells and measuring depth need."""

import graphlib
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from pqvp.base.catalogue import Json
from pqvp.silicon import area

CORE_BOX = "pqvp_core_box"

Net = int | str
"""A number, or one of the constants "0", "1", "x" and "z"."""
Arc = tuple[Net, int, list[Net]]
"""A net, the levels of logic that its driver adds, and the nets that it follows with no clock."""


@dataclass(frozen=True)
class Netlist:
    cells: dict[str, int]
    ports: dict[str, tuple[str, list[Net]]]
    """The direction and the nets of each."""
    core_pins: dict[str, list[Net]]
    """Of a shell: the nets on each port of its core."""
    arcs: list[Arc]


def from_yosys(module: Json) -> Netlist:
    """`module` is from `write_json`."""
    cells = [cell for cell in module["cells"].values() if cell["type"] != "$scopeinfo"]
    boxes = [cell for cell in cells if cell["type"] == CORE_BOX]
    return Netlist(
        cells=dict(Counter(cell["type"] for cell in cells if cell["type"] != CORE_BOX)),
        ports={name: (port["direction"], port["bits"]) for name, port in module["ports"].items()},
        core_pins=boxes[0]["connections"] if boxes else {},
        arcs=[arc for cell in cells for arc in _arcs(cell)],
    )


def resources(core: Netlist, shell: Netlist | None = None) -> area.Resources:
    """With a shell, paths run through the core's ports."""
    if shell is None:
        return area.Resources.of(core.cells, _depth(core.arcs))

    def outer(net: Net) -> Net:
        return f"shell {net}"

    arcs = [(outer(net), levels, [*map(outer, inputs)]) for net, levels, inputs in shell.arcs]
    for name, pins in shell.core_pins.items():
        direction, nets = core.ports[name]
        for net, pin in zip(nets, map(outer, pins), strict=True):
            arcs.append((net, 0, [pin]) if direction == "input" else (pin, 0, [net]))
    return area.Resources.of(Counter(core.cells) + Counter(shell.cells), _depth(core.arcs + arcs))


def _depth(arcs: list[Arc]) -> int:
    """Raises graphlib.CycleError for a loop."""
    inputs = {net: nets for net, _, nets in arcs}
    added = {net: levels for net, levels, _ in arcs}
    depth: dict[Net, int] = {}
    for net in graphlib.TopologicalSorter(inputs).static_order():
        before = max((depth[each] for each in inputs.get(net, ())), default=0)
        depth[net] = before + added.get(net, 0)
    return max(depth.values(), default=0)


def _arcs(cell: Json) -> Iterator[Arc]:
    """Flip-flops and block RAMs have none: paths end and begin at them."""
    kind, pins = cell["type"], cell["connections"]
    directions = cell.get("port_directions", {})
    inputs = [name for name in pins if directions.get(name) == "input"]

    def nets(*names: str) -> list[Net]:
        return [net for name in names for net in pins.get(name, ())]

    def arcs(output: str, levels: int, sources: Sequence[Net]) -> Iterator[Arc]:
        return ((net, levels, list(sources)) for net in pins[output])

    for output in (name for name in pins if directions.get(name) == "output"):
        if kind.startswith("CARRY"):
            for bit, net in enumerate(pins[output]):
                generated = pins["DI"][: bit + (output == "CO")]
                yield net, 0, [*nets("CI", "CYINIT"), *pins["S"][: bit + 1], *generated]
        elif kind in area.LOGIC_LUTS or kind in area.BESIDE_LUTS:
            yield from arcs(output, int(kind in area.LOGIC_LUTS), nets(*inputs))
        elif kind in area.SHIFT_LUTS and output == "Q":
            # With a fixed address it is only a row of registers.
            address = [net for net in nets("A", "A0", "A1", "A2", "A3") if isinstance(net, int)]
            yield from arcs(output, int(bool(address)), address)
        elif kind in area.LUTS_OF_RAM:
            yield from arcs(output, 1, nets(*_read_address(output, inputs)))
        elif kind == area.DSP and output in ("P", "PCOUT") and not _has(cell, "PREG"):
            yield from arcs(output, 1, nets(*_unregistered(cell)))


def _read_address(output: str, inputs: list[str]) -> list[str]:
    """The ports of a LUT RAM that choose what an output shows."""
    if output.startswith("DO") and f"ADDR{output[2:]}" in inputs:
        return [f"ADDR{output[2:]}"]
    return [name for name in inputs if name.startswith("DPRA" if output == "DPO" else "A")]


def _unregistered(dsp: Json) -> list[str]:
    """The data inputs that reach the adder's output in the same cycle."""
    factors = () if _has(dsp, "MREG") else ("A", "B", "D")
    return ["PCIN", *(name for name in (*factors, "C") if not _has(dsp, f"{name}REG"))]


def _has(dsp: Json, register: str) -> bool:
    """Parameters are in binary, and a DSP's registers are on unless set."""
    return "1" in dsp["parameters"].get(register, "1")
