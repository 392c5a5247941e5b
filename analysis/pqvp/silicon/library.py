"""The cells of a Liberty library that synthesis may use, in ns, pF, pJ and nW."""

import functools
import math
import re
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from pqvp.base.errors import InputError, Place, shown
from pqvp.silicon import liberty
from pqvp.silicon.liberty import Group

Reals = NDArray[np.float64]
Literal = tuple[str, bool]
"""A pin, and whether it is inverted."""

MOST_INPUTS = 6
INVERTER, BUFFER, NAND2 = (1, 0b01), (1, 0b10), (2, 0b0111)
"""Functions: the number of inputs, and the truth table."""

_SPECIAL = ("dont_use", "is_isolation_cell", "is_level_shifter", "always_on", "pad_cell")
# SKY130 marks only some of its cells for power gating and for probing.
_SPECIAL_NAMES = re.compile("lpflow|probe")
_FEWEST_LOADS = 3
"""In a gate's delay table. ABC fails on fewer."""
_TOO_LARGE = 1e100
"""For a figure, which might otherwise overflow when its unit is converted."""
_RESETS = ("clear", "preset")
_PREFIXES = {"f": 1e-15, "p": 1e-12, "n": 1e-9, "u": 1e-6, "m": 1e-3, "": 1.0}


@dataclass(frozen=True)
class Table:
    """Of a figure by the slew of an input and the load on an output. It is linear beyond them."""

    slews: Reals
    loads: Reals
    values: Reals

    def at(self, slew: Reals, load: Reals) -> Reals:
        low, high, part = _between(self.slews, np.maximum(slew, self.slews[0]))
        left, right, share = _between(self.loads, load)
        below, above = (
            self.values[row, left] * (1 - share) + self.values[row, right] * share
            for row in (low, high)
        )
        return np.asarray(below * (1 - part) + above * part)


Mean = list[tuple[str, float, Table]]
"""Tables, each with the input whose slew it takes and with its weight."""


@dataclass(frozen=True)
class FlipFlop:
    data: Literal
    clock: Literal
    clear: Literal | None
    preset: Literal | None


@dataclass(frozen=True)
class Cell:
    name: str
    area: float
    leakage: float
    inputs: dict[str, float]
    """The capacitance of each."""
    outputs: dict[str, int]
    """Truth tables, over the inputs with the first as the lowest bit, or of a flip-flop's state."""
    flip_flop: FlipFlop | None
    delays: dict[str, Mean]
    slews: dict[str, Mean]
    energies: dict[str, Mean]
    """Spent inside the cell whenever this pin changes."""
    volts: float


@dataclass(frozen=True)
class Library:
    name: str
    cells: dict[str, Cell]
    texts: list[str]
    """Its files, with those cells alone."""

    def doing(self, function: tuple[int, int]) -> list[Cell]:
        """The smallest first."""
        found = (
            cell
            for cell in self.cells.values()
            if not cell.flip_flop and (len(cell.inputs), *cell.outputs.values()) == function
        )
        return sorted(found, key=lambda cell: (cell.area, max(cell.inputs.values()), cell.name))


def load(paths: Sequence[Path]) -> Library:
    names, texts = [], []
    cells: dict[str, Cell] = {}
    for path in paths:
        text = liberty.read(path)
        root = liberty.parse(path, text)
        kept, reader = [], _Reader(root)
        for group in root.all("cell"):
            place = functools.partial(liberty.place_in, path, text, group.start)
            if group.name in cells:
                problem = f"{shown(group.name)} is given twice; name one corner of each library"
                raise InputError(problem, place())
            try:
                if cell := reader.cell(group):
                    cells[cell.name] = cell
                    kept.append(_with_single_causes(group))
            except (ValueError, RecursionError) as error:
                problem = f"cell {shown(group.name)} cannot be read: {shown(str(error))}; mend it"
                raise InputError(problem, place()) from None
        names.append(root.name)
        if kept:
            rest = (each for each in root.body if isinstance(each, str) or each.kind != "cell")
            texts.append("\n".join([*replace(root, body=[*rest, *kept]).lines(), ""]))
    library = Library(" + ".join(names), cells, texts)
    needs = {"inverter": INVERTER, "buffer": BUFFER, "two-input NAND": NAND2}
    missing = [name for name, function in needs.items() if not library.doing(function)]
    if not any(cell.flip_flop for cell in cells.values()):
        missing.append("D flip-flop without enable or scan")
    if missing:
        raise InputError(
            f"has no {' and no '.join(missing)} that synthesis may use, with an area and delay "
            f"tables of {_FEWEST_LOADS} loads or more; if another file has one, list both in "
            "technology.liberty",
            Place(", ".join(map(str, paths))),
        )
    return library


def _with_single_causes(group: Group) -> Group:
    """With a timing group for each related pin, since ABC reads no list of them."""
    body: list[str | Group] = []
    for each in group.body:
        if isinstance(each, str):
            body.append(each)
        elif each.kind == "timing" and len(causes := _related_pins(each)) > 1:
            rest = [line for line in each.body if not _is_related_pin(line)]
            body += (replace(each, body=[f'related_pin : "{pin}";', *rest]) for pin in causes)
        else:
            body.append(_with_single_causes(each))
    return replace(group, body=body)


def _related_pins(group: Group) -> list[str]:
    return group.values.get("related_pin", "").split()


def _is_related_pin(line: str | Group) -> bool:
    return isinstance(line, str) and line.startswith("related_pin ")


def _between(points: Reals, at: Reals) -> tuple[NDArray[np.intp], NDArray[np.intp], Reals]:
    """The two nearest points, and how far each value lies from the first to the second."""
    low = np.clip(np.searchsorted(points, at) - 1, 0, max(0, len(points) - 2))
    high = np.minimum(low + 1, len(points) - 1)
    return low, high, (at - points[low]) / np.where(high > low, points[high] - points[low], np.inf)


def _number(text: str) -> float:
    if not abs(number := float(text)) < _TOO_LARGE:
        raise ValueError(f"{text} is no number")
    return number


def _numbers(text: str) -> Reals:
    return np.array([_number(word) for word in re.findall(r"[^\s,\\]+", text)])


def _variables(names: Sequence[str]) -> dict[str, int]:
    rows = range(1 << len(names))
    return {name: sum((row >> i & 1) << row for row in rows) for i, name in enumerate(names)}


class _Reader:
    def __init__(self, root: Group) -> None:
        self._root = root
        self._templates = {each.name: each for each in root.groups if "template" in each.kind}

    def cell(self, group: Group) -> Cell | None:
        """None for one that synthesis must not use."""
        pins = {name.strip(): pin for pin in group.all("pin") for name in pin.name.split(",")}
        inputs, outputs = (
            {name: pin for name, pin in pins.items() if pin.values.get("direction") == direction}
            for direction in ("input", "output")
        )
        state = next(group.all("ff"), None)
        area = _number(group.values.get("area", "0"))
        if (
            any(group.values.get(key, "").lower() == "true" for key in _SPECIAL)
            or _SPECIAL_NAMES.search(group.name)
            or any(group.all("latch", "statetable", "bus", "bundle"))
            or any("three_state" in each.values for each in pins.values())
            or any("function" not in each.values for each in outputs.values())
            or not (area > 0 and 0 < len(inputs) <= MOST_INPUTS and outputs)
            or (len(outputs) > 1 and not state)
        ):
            return None
        variables, size, flip_flop = _variables(list(inputs)), 1 << len(inputs), None
        if state:
            if not (flip_flop := _flip_flop(state, variables, size)):
                return None
            variables, size = dict(zip(re.findall(r"\w+", state.name), (2, 1), strict=False)), 2
        # What a reset does to an output is rare.
        causes = [flip_flop.clock[0]] if flip_flop else list(inputs)

        def timing(*kinds: str) -> dict[str, Mean]:
            scale = self._unit("time_unit", "1ns") * 1e9
            return {
                name: self._mean(pin.all("timing"), kinds, causes, scale)
                for name, pin in outputs.items()
            }

        delays = timing("cell_rise", "cell_fall")
        loads = [len(table.loads) for tables in delays.values() for _, _, table in tables]
        if not all(delays.values()) or (not flip_flop and min(loads) < _FEWEST_LOADS):
            return None
        picofarads, volt = self._unit("capacitive_load_unit", "1pf") * 1e12, self._volt
        return Cell(
            name=group.name,
            area=area,
            leakage=self._leakage(group),
            inputs={name: picofarads * self._capacitance(pin) for name, pin in inputs.items()},
            outputs={
                name: liberty.truth_table(pin.values["function"], variables, size)
                for name, pin in outputs.items()
            },
            flip_flop=flip_flop,
            delays=delays,
            slews=timing("rise_transition", "fall_transition"),
            energies={
                name: self._energy(pin, causes if name in outputs else [name], picofarads * volt**2)
                for name, pin in (inputs | outputs).items()
            },
            volts=volt * _number(self._root.values.get("nom_voltage", "0")),
        )

    @property
    def _volt(self) -> float:
        return self._unit("voltage_unit", "1V")

    def _unit(self, key: str, usual: str) -> float:
        text = self._root.values.get(key, usual).lower()
        found = re.fullmatch(r"([\d.]{1,20})[\s,]*([fpnum]?)[sfvw]", text)
        if not found or not float(found[1]):
            raise ValueError(f"the library's {key} is {text}")
        return float(found[1]) * _PREFIXES[found[2]]

    def _capacitance(self, pin: Group) -> float:
        usual = self._root.values.get("default_input_pin_cap", "0")
        return _number(pin.values.get("capacitance", pin.values.get("rise_capacitance", usual)))

    def _leakage(self, cell: Group) -> float:
        states = self._weighted(cell.all("leakage_power"), lambda group: "value" in group.values)
        total = sum(weight * _number(group.values["value"]) for group, weight in states)
        usual = total or self._root.values.get("default_cell_leakage_power", "0")
        scale = self._unit("leakage_power_unit", "1nW") * 1e9
        return scale * _number(str(cell.values.get("cell_leakage_power", usual)))

    def _energy(self, pin: Group, causes: list[str], scale: float) -> Mean:
        kinds = ("rise_power", "fall_power", "power")
        return self._mean(pin.all("internal_power"), kinds, causes, scale)

    def _mean(
        self, groups: Iterable[Group], kinds: Sequence[str], causes: list[str], scale: float
    ) -> Mean:
        """Over rising and falling, and over the inputs that may be the cause."""

        def cause(group: Group) -> str:
            return next(iter(_related_pins(group)), causes[0])

        return [
            (cause(group), weight / (1 if table.kind == "power" else 2), self._table(table, scale))
            for group, weight in self._weighted(
                groups, lambda group: cause(group) in causes and any(group.all(*kinds))
            )
            for table in group.all(*kinds)
        ]

    @staticmethod
    def _weighted(
        groups: Iterable[Group], counts: Callable[[Group], bool]
    ) -> list[tuple[Group, float]]:
        """Supplies add up. Causes weigh equally, and so do the conditions of each, unless it has a
        figure without any."""
        by_cause: dict[tuple[str | None, ...], list[Group]] = {}
        for group in filter(counts, groups):
            key = tuple(map(group.values.get, ("related_pg_pin", "related_pin")))
            by_cause.setdefault(key, []).append(group)
        causes = Counter(supply for supply, _ in by_cause)
        found = []
        for (supply, _), same in by_cause.items():
            chosen = [group for group in same if "when" not in group.values] or same
            found += [(group, 1 / len(chosen) / causes[supply]) for group in chosen]
        return found

    def _table(self, group: Group, scale: float) -> Table:
        template = self._templates.get(group.name)
        given = (template.values if template else {}) | group.values
        kinds = [given[key] for key in ("variable_1", "variable_2", "variable_3") if key in given]
        indexes = [_numbers(given.get(f"index_{i + 1}", "")) for i in range(len(kinds))]
        values = _numbers(given.get("values", ""))
        if len(values) != math.prod(map(len, indexes)) or not len(values):
            raise ValueError(f"{group.kind} does not fill its indexes")
        if any((np.diff(index) <= 0).any() for index in indexes):
            raise ValueError(f"{group.kind} has an index that does not rise")
        values = values.reshape([*map(len, indexes), 1, 1])
        slew = next((i for i, kind in enumerate(kinds) if "transition" in kind), len(kinds))
        load = next((i for i, kind in enumerate(kinds) if "total" in kind), len(kinds) + 1)
        values = np.moveaxis(values, (slew, load), (0, 1))
        indexes += [np.zeros(1)] * 2
        return Table(
            indexes[slew] * self._unit("time_unit", "1ns") * 1e9,
            indexes[load] * self._unit("capacitive_load_unit", "1pf") * 1e12,
            values.reshape(*values.shape[:2], -1)[:, :, 0] * scale,
        )


def _flip_flop(state: Group, variables: dict[str, int], size: int) -> FlipFlop | None:
    """None for one with an enable or a scan input, whose fan-out ABC would leave unbuffered."""
    literals = {
        table ^ ((1 << size) - 1 if inverted else 0): (name, inverted)
        for name, table in variables.items()
        for inverted in (False, True)
    }
    keys = [key for key in ("next_state", "clocked_on", *_RESETS) if key in state.values]
    try:
        found = {k: literals[liberty.truth_table(state.values[k], variables, size)] for k in keys}
        plain = FlipFlop(found["next_state"], found["clocked_on"], *map(found.get, _RESETS))
    except (KeyError, ValueError):
        return None
    return plain if len(found) == len(variables) else None
