"""How a column is named, scaled and written, and where its figures come from."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from pqvp.base import units
from pqvp.sweeps import contest
from pqvp.sweeps.area import KGE_TIME, LUT_TIME
from pqvp.sweeps.goals import Cell

JOB_TIME = contest.JOB_TIME
LUTS, KGE = "area.total.luts", "area.total.kge"
RATE = "workload.rate"
TAIL_LATENCY = "workload.latency_p99_ns"

_TIMES = {
    JOB_TIME: "time per job",
    contest.STEADY_TIME: "time per job after the first",
    "time_ns": "total time",
    "workload.latency_mean_ns": "mean latency",
    "workload.latency_median_ns": "median latency",
    TAIL_LATENCY: "99th-percentile latency",
}
_OTHERS = {
    "energy_nj": ("known energy", "nJ"),
    contest.JOB_ENERGY: ("known energy per job", "nJ"),
    KGE_TIME: ("area × time", "kGE × µs"),
    LUT_TIME: ("area × time", "LUTs × µs"),
}
_AREA_UNITS = {
    "luts": "LUTs",
    "flip_flops": "flip-flops",
    "dsps": "DSPs",
    "depth": "levels",
    "kge": "kGE",
    "area_um2": "µm²",
    "ram_bits": "bits",
    "fmax_mhz": "MHz",
}
_PREFIXED = {
    "ns": {"ns": 1.0, "µs": 1e3, "ms": 1e6, "s": 1e9},
    "nJ": {"nJ": 1.0, "µJ": 1e3, "mJ": 1e6, "J": 1e9},
    "Hz": {"Hz": 1.0, "kHz": 1e3, "MHz": 1e6, "GHz": 1e9},
}
_AREA_NAMES = {"total": "area with shells", "core": "area of the cores"}


@dataclass(frozen=True)
class Column:
    key: str
    name: str
    unit: str
    scale: float
    """A cell over this is in `unit`."""
    source: str
    """`simulated`, `synthesised`, or nothing for a setting."""

    @property
    def heading(self) -> str:
        notes = ", ".join(filter(None, [self.unit, self.source]))
        return f"{self.name} ({notes})" if notes else self.name

    def text(self, figure: float | None) -> str:
        if figure is None:
            return "unknown"
        figure /= self.scale
        is_fraction = figure != int(figure) and abs(figure) < 1000
        return f"{figure:#.4g}".rstrip(".") if is_fraction else units.format_number(figure)

    def quantity(self, figure: float | None) -> str:
        return self.text(figure) + (f" {self.unit}" if self.unit and figure is not None else "")


def column(key: str, axes: Mapping[str, str], figures: Iterable[float]) -> Column:
    """Its unit suits the least of the figures."""
    parts = key.split(".")
    name, source = key, "" if key in axes or parts[0] == "config" else "simulated"
    unit = axes.get(key, "")
    if is_area(key):
        unit, source = _AREA_UNITS.get(parts[-1], "block RAMs"), "synthesised"
        name = _AREA_NAMES[parts[1]] if len(parts) == 3 and parts[2] in ("luts", "kge") else key
    elif key.endswith("_ns"):
        unit, name = "ns", _TIMES.get(key, key)
        name = f"time of {parts[2]}" if parts[:2] == ["workload", "operations"] else name
    elif key in _OTHERS or key.endswith("_nj"):
        name, unit = _OTHERS.get(key, (key, "nJ"))
    elif key.endswith("_hz") or key.startswith("config.clocks."):
        unit = "Hz"
    elif key == RATE:
        name, unit = "offered load", "requests per second"
    elif key.endswith("cycles"):
        unit = "cycles"
    if key not in (*_TIMES, *_OTHERS) and key.startswith(contest.PER_JOB):
        name = f"{key.removeprefix(contest.PER_JOB)} per job"
    least = min((abs(each) for each in figures if each), default=0)
    scales = _PREFIXED.get(unit, {unit: 1.0})
    # A time of 400 ns beside ones of 20 µs reads better as 0.4 µs.
    slack = 10 if unit == "ns" else 1
    unit = next((each for each in reversed(scales) if least * slack >= scales[each]), unit)
    return Column(key, name, unit, scales[unit], source)


def is_area(key: str) -> bool:
    return key.startswith("area.") or (key.startswith("devices.") and ".asic." in key)


def interval_of(key: str) -> str:
    """The column that would hold half the width of its confidence interval."""
    return key.removesuffix("_ns") + "_ci_ns"


def setting(cell: Cell, unit: str) -> str:
    """An axis's value, exact."""
    if cell is None or isinstance(cell, str):
        return cell or ""
    if isinstance(cell, bool):
        return str(cell).lower()
    if unit == "Hz":
        return units.format_frequency(cell)
    if unit == "ns":
        return units.format_duration(int(cell))
    if unit in ("pJ", "mW"):
        return f"{cell:.12g} {unit}"
    return str(int(cell)) if cell == int(cell) else f"{cell:.12g}"
