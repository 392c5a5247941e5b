"""Seeded configurations: what can change at run time, around the builds of the pool."""

import random
import shlex
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum

from tools.samples import Sample

from .builds import DESIGNS, POOL, design_of, offers

Settings = dict[str, object]

_OPERATIONS = ("keygen", "encaps", "decaps")
_FAMILIES = {
    "saber": ("lightsaber", "saber", "firesaber"),
    "scloud": ("scloud128", "scloud128", "scloud192", "scloud256"),
}
_STANDARDS = ("ddr4-1866", "ddr4-2400", "lpddr4-1600", "lpddr4-3200")
_RINGS_WITHOUT_KECCAK = ("sntrup", "ntrulpr", "brlwe")

_RARE: dict[str, tuple[object, ...]] = {
    "bus.burst": (64, 256),
    "bus.outstanding": (16, 64),
    "bus.crossing": (9, 16),
    "clocks.core": ("20MHz", "2GHz"),
    "ram.latency": (0, 300),
    "ram.dmi": ("false",),
}


class Scenario(StrEnum):
    IDLE = "idle bus"
    DRAM = "idle bus, DRAM"
    CPU = "beside the CPU"
    LOADED = "background load"
    PAIR = "two accelerators"


_ROUND = (Scenario.IDLE, Scenario.LOADED, Scenario.PAIR, Scenario.DRAM, Scenario.IDLE, Scenario.CPU)
ROUND = len(_ROUND) * len(DESIGNS)
"""So many configurations in a row put every design in every scenario."""


@dataclass(frozen=True)
class Configuration:
    number: int
    scenario: Scenario
    builds: Mapping[str, Sample]
    """By the name of the device."""
    preset: str
    settings: Settings

    @property
    def arguments(self) -> list[str]:
        sets = (("--set", f"{key}={value}") for key, value in self.settings.items())
        return [self.preset, *(word for pair in sets for word in pair)]

    @property
    def command(self) -> str:
        return shlex.join(["pqvp", "compare", *self.arguments])


def configurations(seed: int, count: int) -> list[Configuration]:
    """A smaller count gives the first of the same ones."""
    return [_configuration(random.Random(f"{seed} {n}"), n) for n in range(count)]


def draw_platform(draw: random.Random) -> Settings:
    """The clocks, bus and memory around `acc`."""
    return {
        "clocks.sys": f"{draw.randint(50, 600)}MHz",
        "clocks.core": f"{draw.uniform(50, 600):.3f}MHz",
        "ram.latency": draw.choice([1, 100, draw.randint(1, 100), draw.randint(1, 100)]),
        "bus.burst": draw.choice([1, 4, 16, draw.randint(1, 32)]),
        "bus.outstanding": draw.randint(1, 8),
        "bus.crossing": draw.randint(1, 4),
        **draw.choice([{}, {"bus.arbitration": "priority", "acc.priority": draw.randint(0, 2)}]),
        "simulation.seed": draw.randrange(1 << 32),
    }


def draw_dram(draw: random.Random) -> Settings:
    controller = {
        "ram.latency": draw.choice([0, draw.randint(1, 30)]),
        "ram.queue": draw.choice([16, 16, draw.randint(1, 8)]),
        "ram.age_limit": draw.choice(["1us", "100ns"]),
    } | _draw_pace(draw, "ram")
    if draw.random() < 0.5:
        return controller | {"ram.standard": draw.choice(_STANDARDS)}
    hit = draw.randint(1, 8)
    return controller | {
        "ram.turnaround": draw.randint(0, 4),
        "ram.banks": draw.choice([1, 2, 3, 8]),
        "ram.row_size": draw.choice([16, 64, 256, 2048, 16384]),
        "ram.row_hit": hit,
        "ram.row_miss": hit + draw.randint(1, 12),
    }


def _draw_pace(draw: random.Random, memory: str) -> Settings:
    """Now and then a width of its own, and a clock."""
    width: Settings = {f"{memory}.width": draw.choice([16, 32, 64])}
    clock: Settings = {
        f"clocks.{memory}": f"{draw.randint(100, 800)}MHz",
        f"{memory}.clock": memory,
    }
    return draw.choice([{}, width]) | draw.choice([{}, {}, clock])


def _draw_scratchpad(draw: random.Random, workload: object) -> Settings:
    key = "memory" if workload == "polymul" else draw.choice(["memory", "data"])
    return {
        "spm.type": "memory",
        "spm.base": "0x20000000",
        "spm.size": "1MiB",
        "spm.latency": draw.randint(0, 3),
        f"workload.{key}": "spm",
    }


def _draw_caches(draw: random.Random) -> Settings:
    if draw.random() < 0.5:
        return {}
    return {
        "cpu.icache": draw.choice(["2KiB", "8KiB"]),
        "cpu.dcache": draw.choice(["1KiB", "4KiB", "32KiB"]),
        "cpu.dcache_line": draw.choice([16, 32, 64]),
        "cpu.dcache_ways": draw.choice([1, 2, 8]),
        "cpu.write_policy": draw.choice(["back", "back", "through"]),
        "cpu.coherent": draw.choice(["true", "true", "false"]),
    }


def draw_products(draw: random.Random, builds: Sequence[Sample]) -> Settings:
    """How workload `polymul` uses these multipliers."""
    add_up = all(build.core["offers"]["product"]["longest_sum"] > 1 for build in builds)
    return {
        "workload.name": "polymul",
        "workload.accumulate": draw.randint(1, 4) if add_up else 1,
        "workload.wait": draw.choice(["interrupt", "interrupt", "poll"]),
    }


def _configuration(draw: random.Random, number: int) -> Configuration:
    design = DESIGNS[number % len(DESIGNS)]
    scenario = _ROUND[number // len(DESIGNS) % len(_ROUND)]
    first = draw.choice([build for build in POOL if design_of(build) == design])
    beside = [build for build in POOL if build.width == first.width]
    chosen = {"acc": first}
    if scenario is Scenario.PAIR:
        chosen["other"] = draw.choice(beside)
    workload = _draw_workload(draw, list(chosen.values()), scenario is Scenario.CPU)
    if workload["workload.name"] == "kem" and _leaves_hashing(first, workload):
        chosen["other"] = draw.choice([build for build in beside if offers(build, "hash")])

    preset, settings = first.platform
    settings |= workload | draw_platform(draw)
    if draw.random() < 0.2:
        settings["acc.clock"] = "sys"
    settings |= {key: draw.choice(ends) for key, ends in _RARE.items() if draw.random() < 0.1}
    if "other" in chosen:
        settings |= _draw_other(draw, chosen["other"])
    contended = scenario in {Scenario.LOADED, Scenario.PAIR}
    if scenario is Scenario.DRAM or (contended and draw.random() < 0.3):
        settings |= draw_dram(draw)
    settings["bus.topology"] = draw.choice(["shared", "crossbar"])
    if scenario is not Scenario.DRAM and draw.random() < 0.3:
        settings |= _draw_scratchpad(draw, settings["workload.name"])
        settings |= {} if scenario is Scenario.CPU else _draw_pace(draw, "spm")
    if settings["workload.name"] != "polymul":
        ports = ["cached", "cached", "private", "shared"] if contended else ["private"]
        settings["cpu.port"] = "cached" if scenario is Scenario.CPU else draw.choice(ports)
        settings |= _draw_caches(draw) if settings["cpu.port"] == "cached" else {}
    if scenario is Scenario.LOADED or (contended and draw.random() < 0.3):
        settings |= _draw_load(draw, settings)
    return Configuration(number, scenario, chosen, preset, settings)


def _leaves_hashing(build: Sample, workload: Settings) -> bool:
    """Whether a KEM on it has work for a Keccak engine, with which it then takes turns."""
    if offers(build, "scheme"):
        return False
    ring = build.core["settings"].get("ring", "")
    if ring.startswith("ntruh") and workload["workload.operation"] == "keygen":
        return False
    return offers(build, "product") and not ring.startswith(_RINGS_WITHOUT_KECCAK)


def _draw_workload(draw: random.Random, builds: Sequence[Sample], firmware: bool) -> Settings:
    """Many runs have one job, so that errors of opposite signs cannot cancel in a sum."""
    if not firmware and all(offers(build, "product") for build in builds) and draw.random() < 0.65:
        jobs = draw.choice([1, draw.randint(2, 12), 40 if len(builds) == 2 else 100])
        return {"workload.jobs": jobs} | draw_products(draw, builds)

    drawn = {family: draw.choice(schemes) for family, schemes in _FAMILIES.items()}
    offered = [scheme for build in builds for scheme in build.core["offers"].get("scheme", ())]
    chosen = {family: scheme for family, scheme in drawn.items() if scheme in offered}
    hashes = any(offers(build, "hash") for build in builds)
    operation: Settings = {"workload.operation": draw.choice(_OPERATIONS)}
    name = "kem"
    if standards := [scheme for scheme in offered if scheme.startswith(("mlkem", "mldsa"))]:
        operation["workload.scheme"] = standard = draw.choice(standards)
        if standard.startswith("mldsa"):
            name = "signature"
            operation["workload.operation"] = draw.choice(["keygen", "sign", "verify"])
            operation["workload.message_bytes"] = draw.randint(1, 3000)
    if len(builds) == 1 and not hashes and draw.random() < 0.6:
        kem: Settings = {"workload.name": name, "workload.baseline": "false"}
        for scheme in chosen.values():
            kem["workload.scheme"] = scheme
        return kem | operation | {"workload.wait": draw.choice(["interrupt", "poll"])}

    soc: Settings = {"workload.name": "soc"}
    soc["workload.jobs"] = draw.randint(1, 2 if offered else 20)
    if offered:
        soc |= operation
    soc |= {f"workload.{family}": scheme for family, scheme in chosen.items()}
    if hashes:
        soc["workload.hash_bytes"] = draw.choice([draw.randint(1, 300), draw.randint(300, 10_000)])
    return soc


def _draw_other(draw: random.Random, build: Sample) -> Settings:
    return {
        "clocks.other": f"{draw.uniform(50, 600):.3f}MHz",
        "other.type": build.type,
        "other.base": "0x40002000",
        "other.irq": 3,
        "other.clock": "other",
    } | build.settings("other")


def _draw_load(draw: random.Random, settings: Settings) -> Settings:
    load: Settings = {
        "traffic.load": draw.choice([0.7, round(draw.uniform(0.1, 0.7), 2)]),
        "traffic.burst": draw.choice([4, 16, draw.randint(1, 64)]),
    }
    if "ram.queue" in settings:
        # Or a DRAM that cannot keep up would starve a job of lower priority.
        load["traffic.outstanding"] = draw.randint(1, 8)
    if "bus.arbitration" in settings:
        load["traffic.priority"] = 1
        if "other.type" in settings:
            # Or the background and the first accelerator together could starve it.
            load["other.priority"] = settings["acc.priority"]
    return load
