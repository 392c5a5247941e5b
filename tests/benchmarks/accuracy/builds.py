"""The RTL builds that configurations are drawn on. Each takes seconds, so they are few."""

import random
from collections.abc import Mapping
from dataclasses import dataclass, field

WIDTHS = (32, 64, 128)
SABER_RINGS = ("lightsaber", "saber", "firesaber")
BINARY_RINGS = ("brlwe256", "brlwe512")
XNET_RINGS = (
    *SABER_RINGS,
    *("kyber512", "mlkem768", "kyber1024"),
    *("ntruhps2048509", "ntruhps2048677", "ntruhps4096821", "ntruhrss701"),
    *("sntrup653", "sntrup761", "ntrulpr857"),
)
MULTIPLIERS = ("xnet", "copma", "small", "lfsr")
DESIGNS = ("xnet", "copma", "small", "lfsr 1", "lfsr 2", "copma-coprocessor", "scloud", "keccak")


@dataclass(frozen=True)
class Build:
    """All that a plug-in depends on."""

    type: str
    width: int
    parameters: Mapping[str, object] = field(default_factory=dict)

    @property
    def design(self) -> str:
        if self.type == "lfsr":
            return f"lfsr {self.parameters.get('architecture', 1)}"
        return self.type

    def settings(self, device: str) -> dict[str, object]:
        own = {f"{device}.{name}": value for name, value in self.parameters.items()}
        return own | {"bus.width": self.width}


TESTED_MULTIPLIERS = (
    Build("xnet", 64),
    Build(
        "xnet", 32, {"ring": "kyber768", "reduction": "readout", "alpha": 3, "beta": 3, "gamma": 5}
    ),
    Build("xnet", 128, {"ring": "ntruhps2048509", "beta": 2, "gamma": 2}),
    Build("copma", 64),
    Build("copma", 32, {"v": 128}),
    Build("copma", 128, {"v": 32}),
    Build("small", 64),
    Build("small", 32, {"u": 8}),
    Build("small", 128, {"ring": "brlwe256", "u": 8}),
    Build("lfsr", 64, {"architecture": 2}),
    Build("lfsr", 32),
    Build("lfsr", 128),
)


def pool(seed: int) -> list[Build]:
    """Those of the tests, and drawn ones that give every design every bus width."""
    draw = random.Random(f"builds {seed}")
    tested = [
        *TESTED_MULTIPLIERS,
        *(Build(core, 64) for core in DESIGNS if core.split()[0] not in MULTIPLIERS),
    ]
    drawn = []
    for design in DESIGNS:
        covered = {build.width for build in tested if build.design == design}
        widths = [width for width in WIDTHS if width not in covered]
        # x-net has by far the most parameters.
        for width in widths or draw.sample(WIDTHS, 3 if design == "xnet" else 1):
            drawn.append(Build(design.split()[0], width, _draw_core(draw, design)))
    return tested + drawn


def _draw_core(draw: random.Random, design: str) -> dict[str, object]:
    """With a FIFO that holds two of the core's widest words."""
    least_fifo = 32
    core: dict[str, object]
    match design.split():
        case ["xnet"]:
            least_fifo = 64
            core = {
                "ring": draw.choice(XNET_RINGS),
                "alpha": draw.randint(1, 16),
                "beta": draw.randint(1, 4),
                "gamma": draw.randint(1, 16),
                "reduction": draw.choice(["each_cycle", "readout"]),
                "unified": draw.choice(["false", "false", "false", "true"]),
            }
        case ["copma"]:
            v = 2 ** draw.randint(2, 7)
            least_fifo = max(least_fifo, 4 * v)
            core = {"ring": draw.choice(SABER_RINGS), "v": v}
        case ["small"]:
            core = {"ring": draw.choice(SABER_RINGS + BINARY_RINGS), "u": 2 ** draw.randint(0, 3)}
        case ["lfsr", architecture]:
            core = {"ring": draw.choice(BINARY_RINGS), "architecture": int(architecture)}
        case ["copma-coprocessor"]:
            core = {"v": 2 ** draw.randint(2, 7)}
        case ["scloud"]:
            core = {"multipliers": draw.randint(1, 2)}
        case _:
            core = {"rounds": draw.randint(1, 4)}
    fifos = [size for size in (32, 64, 128, 256, 1024, 4096) if size >= least_fifo]
    return core | {"fifo": draw.choice(fifos)}
