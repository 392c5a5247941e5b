"""Where a result's time goes, and what limits it. docs/report.md states the rule."""

from collections import Counter
from dataclasses import dataclass

from pqvp.catalogue import Json
from pqvp.result import cpu_name
from pqvp.units import format_number

CORE = "core"
BANDWIDTH = "bus bandwidth"
LATENCY = "memory latency"
CONTENTION = "contention"
DRIVER = "driver"
CPU = "CPU"
UNKNOWN = "unknown"
KINDS = (CORE, BANDWIDTH, LATENCY, CONTENTION, DRIVER, CPU, UNKNOWN)

_BUS_REGISTERS = 2
"""A request and its response each pass one."""
_LEAST_TRIPS = 2
"""A job waits for its first read and for its last write."""


@dataclass(frozen=True)
class Bottleneck:
    kind: str
    detail: str
    """The device or the activity."""
    evidence: str

    @property
    def name(self) -> str:
        return f"{self.kind}: {self.detail}" if self.detail else self.kind


def accelerators(result: Json) -> dict[str, Json]:
    """Those that did some work."""
    devices = result["devices"].items()
    return {name: each for name, each in devices if each.get("jobs") and "core_cycles" in each}


def time_parts(result: Json) -> dict[str, float]:
    """Shares of the time that add up to 1, or nothing if the result does not tell them."""
    cycles: dict[str, float] = {}
    if result["workload"].get("operations"):
        cycles = _activities(result)
    elif name := _busiest(result):
        device = result["devices"][name]
        cycles = {phase: device[f"{phase}_cycles"] for phase in ("load", "compute", "output")}
        cycles["stall"] = device["stall_cycles"] - device["drain_cycles"]
        cycles["drain"] = device["drain_cycles"]
        rest = "software" if "firmware" in result else "driver"
        cycles[rest] = max(0, _elapsed(result, device) - device["busy_cycles"])
    elif "firmware" in result:
        cycles = {"software": 1}
    total = sum(cycles.values())
    return {part: count / total for part, count in cycles.items() if count}


def bottleneck(result: Json) -> Bottleneck:
    parts = time_parts(result)
    if not parts:
        return Bottleneck(UNKNOWN, "", "no accelerator or CPU counted cycles in this run")
    if "firmware" in result:
        cpu = result["devices"][cpu_name(result)]
        if 2 * cpu["bus_wait_cycles"] > cpu["cycles"]:
            share = cpu["bus_wait_cycles"] / cpu["cycles"]
            return Bottleneck(CPU, "bus accesses", f"the CPU waits for the bus {_of_time(share)}")
    if result["workload"].get("operations"):
        return _of_scheme(result, parts)
    rest = parts.get("driver", 0) + parts.get("software", 0)
    stalled = parts.get("stall", 0) + parts.get("drain", 0)
    name = _busiest(result)
    if name and rest <= max(stalled, 1 - rest - stalled):
        return _of_accelerator(result, name)
    if "firmware" not in result:
        return Bottleneck(DRIVER, "", f"{name} is between jobs {_of_time(rest)}")
    evidence = f"the program runs with no job under way {_of_time(rest)}"
    if profile := result["firmware"].get("profile"):
        top = max(profile, key=lambda entry: entry["cycles"])
        evidence += f"; its longest function is {top['function']}, at {top['cycles']:,} cycles"
    return Bottleneck(CPU, "software", evidence)


def _activities(result: Json) -> dict[str, float]:
    cycles: Counter[str] = Counter()
    for operation in result["workload"]["operations"].values():
        own = {name: count for name, count in operation["split"].items() if name != "waiting"}
        own |= {f"waiting for {name}": count for name, count in operation["waiting_for"].items()}
        cycles.update({name: count * operation["count"] for name, count in own.items()})
    return dict(cycles)


def _of_scheme(result: Json, parts: dict[str, float]) -> Bottleneck:
    first, *rest = sorted(parts, key=lambda part: -parts[part])
    evidence = f"{first} takes {parts[first]:.0%} of the time"
    evidence += f", and {rest[0]} {parts[rest[0]]:.0%}" if rest else ""
    awaited = result["workload"].get(first.removeprefix("waiting for "))
    if first.startswith("waiting for ") and awaited in accelerators(result):
        inner = _of_accelerator(result, awaited)
        return Bottleneck(inner.kind, inner.detail, f"{evidence}; {inner.evidence}")
    return Bottleneck(DRIVER, "", evidence) if first == DRIVER else Bottleneck(CPU, first, evidence)


def _of_accelerator(result: Json, name: str) -> Bottleneck:
    device = result["devices"][name]
    core, stall = device["core_cycles"], device["stall_cycles"]

    def a_job(cycles: float) -> str:
        return format_number(round(cycles / device["jobs"]))

    evidence = (
        f"in a job {name}'s core advances for {a_job(core)} cycles and stalls for {a_job(stall)}"
    )
    if core >= stall:
        return Bottleneck(CORE, name, evidence)
    causes = _stall_causes(result, device)
    kind = max(causes, key=lambda cause: causes[cause])
    cycles = a_job(causes[kind])
    reasons = {
        BANDWIDTH: f"its own beats take {cycles}",
        LATENCY: f"about {cycles} are put down to waiting for the memory",
        CONTENTION: f"about {cycles} are more than an idle bus explains",
    }
    return Bottleneck(kind, "", f"{evidence}; {reasons[kind]}")


def _stall_causes(result: Json, device: Json) -> dict[str, float]:
    """In the device's cycles. The first two may overlap the core's work, and each other."""
    config, bus = result["config"], result["config"]["bus"]
    scale = device["clock_hz"] / config["clocks"][bus["clock"]]
    beats = (device["bytes_read"] + device["bytes_written"]) / (bus["width"] / 8)
    bursts = device["bursts_read"] + device["bursts_written"]
    trips = max(bursts / bus["outstanding"], _LEAST_TRIPS * device["jobs"])
    latency = max(each.get("latency", 0) for each in config["devices"].values()) + _BUS_REGISTERS
    causes = {BANDWIDTH: beats * scale, LATENCY: trips * latency * scale, CONTENTION: 0.0}
    is_shared = any(
        other.get("bytes_read") or other.get("bytes_written")
        for other in result["devices"].values()
        if other is not device and (other["type"] != "cpu" or _cpu_is_on_the_bus(config))
    )
    unexplained = max(0, device["stall_cycles"] - sum(causes.values()))
    causes[CONTENTION if is_shared else LATENCY] += unexplained
    causes[LATENCY] = min(causes[LATENCY], device["stall_cycles"])
    return causes


def _cpu_is_on_the_bus(config: Json) -> bool:
    return any(device.get("port") == "shared" for device in config["devices"].values())


def _busiest(result: Json) -> str | None:
    seconds = {
        name: each["busy_cycles"] / each["clock_hz"] for name, each in accelerators(result).items()
    }
    return max(seconds, key=lambda name: seconds[name], default=None)


def _elapsed(result: Json, device: Json) -> float:
    return float(result["time_ns"] * device["clock_hz"] / 1e9)


def _of_time(share: float) -> str:
    return f"for {share:.0%} of the time"
