"""The settings that double one resource of a platform, and leave every other as it is."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from typing import Any

from pqvp.base.catalogue import Json
from pqvp.running.work import accelerators, memories_used

Settings = dict[str, Any]
"""By the key of --set. A clock is in hertz."""

_ROW_TIMES = ("row_hit", "row_miss", "turnaround")
_STANDARD_WIDTHS = {"ddr4": 64, "lpddr4": 16}


@dataclass(frozen=True)
class Relief:
    kind: str
    what: str
    """Fits "... gains 35%"."""
    settings: Settings
    parting: Settings = field(default_factory=dict)
    """If it takes devices off the bus's clock, the settings that do only that."""


def reliefs_of(result: Json) -> list[Relief]:
    """A device that did nothing in the run gets none, so that it cannot change a verdict."""
    return [relief for relief in _Platform(result).reliefs() if relief.settings]


class _Platform:
    def __init__(self, result: Json) -> None:
        config = result["config"]
        self._clocks, self._bus = config["clocks"], config["bus"]
        devices: dict[str, Json] = config["devices"]

        def of_type(kind: str) -> dict[str, Json]:
            return {name: each for name, each in devices.items() if each["type"] == kind}

        working = {name: devices[name] for name in accelerators(result)}
        self._accelerators = {
            name: each
            for name, each in working.items()
            if "stall_cycles" in result["devices"][name]
        }
        self._cores = self._accelerators | of_type("rtl")
        self._cpus = of_type("cpu") if "firmware" in result else {}
        memories = of_type("memory").items()
        self._memories = {n: each for n, each in memories if result["devices"][n]["waited_for"]}
        self._caches = {
            f"{name}.{cache}": cpu[cache]
            for name, cpu in self._cpus.items()
            for cache in ("icache", "dcache")
            if result["devices"][name].get(f"{cache}_misses")
        }
        self._shares_channels = self._bus["topology"] == "shared" and len(memories_used(result)) > 1
        self._traffic = {name: each for name, each in of_type("traffic").items() if each["load"]}

    def reliefs(self) -> Iterator[Relief]:
        cores, cpus = self._cores, self._cpus
        yield Relief("core", "doubling the core clock", self._faster(cores), self._parting(cores))
        yield Relief("cpu", "doubling the CPU clock", self._faster_cpu(), self._parting(cpus))
        yield Relief("bus", "doubling the bus width", self._wider_bus())
        yield Relief("bus", "doubling the bus clock", self._faster_bus())
        crossbar: Settings = {"bus.topology": "crossbar"} if self._shares_channels else {}
        yield Relief("bus", "a crossbar", crossbar)
        yield Relief("memory", "halving the memory latency", self._nearer_memory())
        yield Relief("memory", "doubling the memory banks", self._more_banks())
        yield Relief("memory", "doubling the memory width", self._wider_memory())
        yield Relief("memory", "doubling the memory clock", self._faster(self._off_the_bus()))
        caches = {key: 2 * size for key, size in self._caches.items()}
        yield Relief("memory", "doubling the caches", caches)
        silence: Settings = {f"{name}.load": 0 for name in self._traffic}
        yield Relief("contention", "removing the background traffic", silence)
        fifos = {f"{name}.fifo": 2 * each["fifo"] for name, each in self._accelerators.items()}
        yield Relief("buffering", "doubling the FIFOs", fifos)
        in_flight = {"bus.outstanding": 2 * self._bus["outstanding"]} if self._cores else {}
        yield Relief("buffering", "doubling the bursts in flight", in_flight)

    def _faster(self, names: Collection[str], *, bus: bool = False) -> Settings:
        """Doubles the clocks of these devices. Whatever shares one is parted from it."""
        clocked = self._cores | self._cpus | self._off_the_bus()
        doubled = [self._bus["clock"]] if bus else [clocked[name]["clock"] for name in names]
        settings: Settings = {}
        for clock in dict.fromkeys(doubled):
            hertz = self._clocks[clock]
            users = [name for name, each in clocked.items() if each["clock"] == clock]
            # The memories on it follow the bus, so it is never the one that changes clocks.
            if clock == self._bus["clock"] and not bus:
                moved, new, new_hertz = [n for n in users if n in names], f"{clock}_2x", 2 * hertz
            else:
                settings[f"clocks.{clock}"] = 2 * hertz
                moved, new, new_hertz = [n for n in users if n not in names], f"{clock}_1x", hertz
            while new in self._clocks:
                new += "_"
            if moved:
                settings[f"clocks.{new}"] = new_hertz
                settings |= {f"{name}.clock": new for name in moved}
        return settings

    def _off_the_bus(self) -> dict[str, Json]:
        return {n: m for n, m in self._memories.items() if m["clock"] != self._bus["clock"]}

    def _parting(self, devices: dict[str, Json]) -> Settings:
        clock = self._bus["clock"]
        moved = self._faster([name for name, each in devices.items() if each["clock"] == clock])
        return {k: self._clocks[clock] if k.startswith("clocks.") else v for k, v in moved.items()}

    def _faster_cpu(self) -> Settings:
        return self._faster(self._cpus) | {key: 2 * wait for key, wait in self._wait_states()}

    def _wider_bus(self) -> Settings:
        """The bytes in flight stay, and so do the background's bytes a second."""
        settings: Settings = {"bus.width": 2 * self._bus["width"]}
        if self._accelerators:
            # No burst is longer than half a FIFO.
            longest = min(each["fifo"] for each in self._accelerators.values()) // 2
            fits = self._bus["burst"] * settings["bus.width"] // 8 <= longest
            halved = "outstanding" if fits and self._bus["outstanding"] > 1 else "burst"
            settings[f"bus.{halved}"] = _half(self._bus[halved])
        for name, traffic in self._traffic.items():
            settings[f"{name}.load"] = traffic["load"] / 2
            settings[f"{name}.burst"] = _half(traffic["burst"])
        return settings

    def _faster_bus(self) -> Settings:
        """Each memory keeps its nanoseconds, and the background its bytes a second."""
        settings = self._faster((), bus=True)
        following = self._memories.keys() - self._off_the_bus().keys()
        settings |= {key: 2 * cycles for key, cycles in self._latencies(following) if cycles}
        return settings | {f"{name}.load": each["load"] / 2 for name, each in self._traffic.items()}

    def _nearer_memory(self) -> Settings:
        times = (*self._latencies(self._memories), *self._wait_states())
        return {key: _half(cycles) for key, cycles in times if cycles > 1}

    def _more_banks(self) -> Settings:
        return {f"{name}.banks": 2 * _banks(m) for name, m in self._memories.items() if _banks(m)}

    def _wider_memory(self) -> Settings:
        """Of a DRAM, and of any other that has a width or a clock of its own."""
        settings: Settings = {}
        for name, memory in self._memories.items():
            family = memory["standard"].partition("-")[0]
            width = memory["width"] or _STANDARD_WIDTHS.get(family, self._bus["width"])
            is_dram = family in _STANDARD_WIDTHS or memory["banks"]
            if family in _STANDARD_WIDTHS and width == max(_STANDARD_WIDTHS.values()):
                continue
            if is_dram or width < self._bus["width"] or name in self._off_the_bus():
                settings[f"{name}.width"] = 2 * width
        return settings

    def _latencies(self, names: Collection[str]) -> Iterator[tuple[str, int]]:
        """In cycles of each memory's clock."""
        for name, memory in self._memories.items():
            for key in (
                ("latency", *(_ROW_TIMES if _banks(memory) else ())) if name in names else ()
            ):
                yield f"{name}.{key}", memory[key]

    def _wait_states(self) -> Iterator[tuple[str, int]]:
        """A memory's latency on the private port, in cycles of the CPU's clock."""
        for name, cpu in self._cpus.items():
            if cpu["port"] == "private" and cpu["memory_wait"]:
                yield f"{name}.memory_wait", cpu["memory_wait"]


def _banks(memory: Json) -> int:
    """Those that the user sets, as a standard's are not."""
    return int(memory["banks"]) if memory["standard"] == "none" else 0


def _half(count: int) -> int:
    """Rounded up, so that no relief is more than a doubling."""
    return (count + 1) // 2
