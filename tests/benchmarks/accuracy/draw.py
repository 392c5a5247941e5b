"""Seeded configurations: what can change at run time, around the builds of the pool."""

import random
import shlex
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum

from .builds import DESIGNS, MULTIPLIERS, SABER_RINGS, Build, pool

Settings = dict[str, object]

_OPERATIONS = ("keygen", "encaps", "decaps")
_SCLOUD_LEVELS = ("scloud128", "scloud128", "scloud192", "scloud256")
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
    BANKS = "idle bus, banks"
    LOADED = "background load"
    PAIR = "two accelerators"


_ROUND = (Scenario.IDLE, Scenario.LOADED, Scenario.PAIR, Scenario.BANKS, Scenario.IDLE)
ROUND = len(_ROUND) * len(DESIGNS)
"""So many configurations in a row put every design in every scenario."""


@dataclass(frozen=True)
class Configuration:
    number: int
    scenario: Scenario
    builds: Mapping[str, Build]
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
    builds = pool(seed)
    return [_configuration(random.Random(f"{seed} {n}"), n, builds) for n in range(count)]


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


def draw_banks(draw: random.Random) -> Settings:
    hit = draw.randint(1, 8)
    return {
        "ram.latency": draw.choice([0, draw.randint(1, 30)]),
        "ram.banks": draw.choice([1, 2, 3, 8]),
        "ram.row_size": draw.choice([16, 64, 256, 2048, 16384]),
        "ram.row_hit": hit,
        "ram.row_miss": hit + draw.randint(1, 12),
    }


def draw_products(draw: random.Random, builds: Sequence[Build]) -> Settings:
    """How workload `polymul` uses these multipliers."""
    add_up = all(build.type in {"xnet", "copma"} for build in builds)
    return {
        "workload.accumulate": draw.randint(1, 4) if add_up else 1,
        "workload.wait": draw.choice(["interrupt", "interrupt", "poll"]),
    }


def _configuration(draw: random.Random, number: int, builds: Sequence[Build]) -> Configuration:
    design = DESIGNS[number % len(DESIGNS)]
    scenario = _ROUND[number // len(DESIGNS) % len(_ROUND)]
    first = draw.choice([build for build in builds if build.design == design])
    beside = [build for build in builds if build.width == first.width]
    chosen = {"acc": first}
    if scenario is Scenario.PAIR:
        chosen["other"] = draw.choice(beside)
    workload = _draw_workload(draw, list(chosen.values()))
    if workload["workload.name"] == "kem" and _leaves_hashing(first):
        chosen["other"] = draw.choice([build for build in beside if build.type == "keccak"])

    # The Keccak engine has no preset, and all presets have the same devices around `acc`.
    preset = "xnet" if first.type == "keccak" else first.type
    settings: Settings = {} if preset == first.type else {"acc.type": first.type}
    settings |= first.settings("acc") | workload | draw_platform(draw)
    if draw.random() < 0.2:
        settings["acc.clock"] = "sys"
    settings |= {key: draw.choice(ends) for key, ends in _RARE.items() if draw.random() < 0.1}
    if "other" in chosen:
        settings |= _draw_other(draw, chosen["other"])
    contended = scenario in {Scenario.LOADED, Scenario.PAIR}
    if scenario is Scenario.BANKS or (contended and draw.random() < 0.3):
        settings |= draw_banks(draw)
    if scenario is Scenario.LOADED or (contended and draw.random() < 0.3):
        settings |= _draw_load(draw, settings)
    return Configuration(number, scenario, chosen, preset, settings)


def _leaves_hashing(build: Build) -> bool:
    """Whether a KEM on it has work for a Keccak engine, with which it then takes turns."""
    ring = str(build.parameters.get("ring", "brlwe256" if build.type == "lfsr" else "saber"))
    return build.type in MULTIPLIERS and not ring.startswith(_RINGS_WITHOUT_KECCAK)


def _draw_workload(draw: random.Random, builds: Sequence[Build]) -> Settings:
    """Many runs have one job, so that errors of opposite signs cannot cancel in a sum."""
    types = {build.type for build in builds}
    if types <= set(MULTIPLIERS) and draw.random() < 0.65:
        jobs = draw.choice([1, draw.randint(2, 12), 40 if len(builds) == 2 else 100])
        return {"workload.name": "polymul", "workload.jobs": jobs} | draw_products(draw, builds)

    saber, scloud = draw.choice(SABER_RINGS), draw.choice(_SCLOUD_LEVELS)
    operation = {"workload.operation": draw.choice(_OPERATIONS)}
    if len(builds) == 1 and types != {"keccak"} and draw.random() < 0.6:
        kem: Settings = {"workload.name": "kem", "workload.baseline": "false"}
        if scheme := {"copma-coprocessor": saber, "scloud": scloud}.get(builds[0].type):
            kem["workload.scheme"] = scheme
        return kem | operation | {"workload.wait": draw.choice(["interrupt", "poll"])}

    whole_kems = types & {"copma-coprocessor", "scloud"}
    soc: Settings = {"workload.name": "soc"}
    soc["workload.jobs"] = draw.randint(1, 2 if whole_kems else 20)
    if whole_kems:
        soc |= operation
    if "copma-coprocessor" in types:
        soc["workload.saber"] = saber
    if "scloud" in types:
        soc["workload.scloud"] = scloud
    if "keccak" in types:
        soc["workload.hash_bytes"] = draw.choice([draw.randint(1, 300), draw.randint(300, 10_000)])
    return soc


def _draw_other(draw: random.Random, build: Build) -> Settings:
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
    if "ram.banks" in settings:
        # Or a bank that cannot keep up would have hundreds of bursts queued before each job's.
        load["traffic.outstanding"] = draw.randint(1, 8)
    if "bus.arbitration" in settings:
        load["traffic.priority"] = 1
    if settings["workload.name"] != "polymul" and draw.random() < 0.25:
        load["cpu.port"] = "shared"
    return load
