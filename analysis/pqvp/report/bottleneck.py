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
    found = _of_largest_part(result, parts)
    # A CPU that polls an accelerator waits for the bus too, but is not the limit.
    if "firmware" in result and found.kind in (CPU, DRIVER):
        cpu = result["devices"][cpu_name(result)]
        if 2 * cpu["bus_wait_cycles"] > cpu["cycles"]:
            share = cpu["bus_wait_cycles"] / cpu["cycles"]
            return Bottleneck(CPU, "bus accesses", f"the CPU waits for the bus {_of_time(share)}")
    return found


def _of_largest_part(result: Json, parts: dict[str, float]) -> Bottleneck:
    if result["workload"].get("operations"):
        return _of_scheme(result, parts)
    rest = parts.get("driver", 0) + parts.get("software", 0)
    stalled = parts.get("stall", 0) + parts.get("drain", 0)
    name = _busiest(result)
    if name and rest <= max(stalled, 1 - rest - stalled):
        return _of_accelerator(result, name)
    if "firmware" not in result:
        return Bottleneck(DRIVER, "", f"{name} has no job {_of_time(rest)}, set-up included")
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
        f"in its mean job, {name} advances for {a_job(core)} cycles and stalls for {a_job(stall)}"
    )
    if core >= 2 * stall:
        return Bottleneck(CORE, name, evidence)
    causes = _stall_causes(result, device)
    kind = max(causes, key=lambda cause: causes[cause])
    reasons = {BANDWIDTH: "its own beats", LATENCY: "the memory", CONTENTION: "other masters"}
    evidence += f", an estimated {a_job(causes[kind])} of them for {reasons[kind]}"
    if core >= stall:
        return Bottleneck(CORE, name, f"{evidence}, whose relief may gain as much")
    return Bottleneck(kind, "", evidence)


def _stall_causes(result: Json, device: Json) -> dict[str, float]:
    """Estimates in the device's cycles, which add up to its stalls."""
    config, bus = result["config"], result["config"]["bus"]
    scale = device["clock_hz"] / config["clocks"][bus["clock"]]
    beats = scale * (device["bytes_read"] + device["bytes_written"]) / (bus["width"] / 8)
    bursts = device["bursts_read"] + device["bursts_written"]
    trips = max(bursts / bus["outstanding"], _LEAST_TRIPS * device["jobs"])
    stall = device["stall_cycles"]
    waits = min(stall, scale * trips * (_memory_latency(result) + _BUS_REGISTERS))
    # An idle bus would hide at best as many beats as the core has cycles, and at worst none.
    at_most = stall - waits - max(0, beats - device["core_cycles"])
    at_least = stall - waits - beats
    others = _share_of_others(result, device)
    contention = max(0, at_least, min(at_most, others * device["busy_cycles"])) if others else 0
    bandwidth = min(beats, stall - waits - contention)
    return {BANDWIDTH: bandwidth, LATENCY: stall - bandwidth - contention, CONTENTION: contention}


def _memory_latency(result: Json) -> float:
    """The slowest memory's, with its mean time for a row."""
    latencies = [0.0]
    for name, memory in result["config"]["devices"].items():
        if memory["type"] == "memory":
            hits, misses = (
                result["devices"][name].get(key, 0) for key in ("row_hits", "row_misses")
            )
            rows = hits * memory.get("row_hit", 0) + misses * memory.get("row_miss", 0)
            latencies.append(memory["latency"] + rows / (hits + misses or 1))
    return max(latencies)


def _share_of_others(result: Json, device: Json) -> float:
    """Of the cycles of the bus's channel that the other masters use more."""
    settings = result["config"]["devices"]
    others = [
        each
        for name, each in result["devices"].items()
        if each is not device and settings[name].get("port") != "private"
    ]
    moved = max(sum(each.get(key, 0) for each in others) for key in ("bytes_read", "bytes_written"))
    return float(moved / (result["config"]["bus"]["width"] / 8 * result["bus"]["cycles"]))


def _busiest(result: Json) -> str | None:
    seconds = {
        name: each["busy_cycles"] / each["clock_hz"] for name, each in accelerators(result).items()
    }
    return max(seconds, key=lambda name: seconds[name], default=None)


def _elapsed(result: Json, device: Json) -> float:
    return float(result["time_ns"] * device["clock_hz"] / 1e9)


def _of_time(share: float) -> str:
    return f"for {share:.0%} of the time"
