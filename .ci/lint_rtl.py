"""Runs `verilator --lint-only -Wall` on configurations that reach each generate branch."""

import subprocess
import sys

from pqvp import simulator
from pqvp.catalogue import Catalogue, Json
from pqvp.config import resolve
from pqvp.overrides import apply_overrides, parse_override
from pqvp.platforms import load_platform

# Each is a preset's name, then --set arguments.
CONFIGURATIONS = (
    "xnet",
    "xnet acc.ring=kyber768 acc.reduction=each_cycle bus.width=32",
    "xnet acc.ring=kyber768 acc.reduction=readout acc.alpha=2 bus.width=128",
    "xnet acc.ring=ntruhps2048509 acc.beta=1 acc.gamma=1",
    "xnet acc.ring=sntrup761 acc.beta=3 acc.gamma=5",
    "xnet acc.unified=true",
    "copma",
    "copma acc.v=4 acc.ring=lightsaber bus.width=32",
    "copma acc.v=128 bus.width=128",
    "small",
    "small acc.u=1 acc.ring=lightsaber bus.width=32",
    "small acc.u=8 acc.ring=brlwe512 bus.width=128",
    "lfsr acc.architecture=1",
    "lfsr acc.architecture=1 acc.ring=brlwe512 bus.width=32",
    "lfsr acc.architecture=2 bus.width=128",
    "copma-coprocessor",
    "copma-coprocessor acc.v=4 bus.width=32",
    "copma-coprocessor acc.v=128 bus.width=128",
    "scloud",
    "scloud acc.multipliers=2 bus.width=128",
    "small keccak.enabled=true",
    "small keccak.enabled=true keccak.rounds=24 bus.width=32",
)


def verilator_command(design: Json) -> list[str]:
    return [
        *("verilator", "--lint-only", "-Wall", "--top-module", design["top"]),
        *(f"-G{name}={value}" for name, value in design["parameters"].items()),
        *(f"-D{name}={value}" for name, value in design["defines"].items()),
        *design["files"],
    ]


def lint(configuration: str, catalogue: Catalogue) -> tuple[set[str], bool]:
    """Gives the device types that were linted, and whether all were clean."""
    preset, *settings = configuration.split()
    overrides = [parse_override(setting) for setting in settings]
    config = resolve(
        apply_overrides(load_platform(preset, catalogue), overrides, catalogue), catalogue
    )
    designs = simulator.rtl_sources(config)
    runs = [subprocess.run(verilator_command(design), check=False) for design in designs.values()]
    return {config.models[name].name for name in designs}, not any(run.returncode for run in runs)


def main() -> int:
    catalogue = simulator.describe()
    unlinted = {name for name, model in catalogue.devices.items() if model.accelerator}
    all_clean = True
    for configuration in CONFIGURATIONS:
        print(configuration, flush=True)
        linted, clean = lint(configuration, catalogue)
        unlinted -= linted
        all_clean &= clean
    for name in sorted(unlinted):
        print(f"{__file__}: add configurations of {name} to CONFIGURATIONS", file=sys.stderr)
    return 0 if all_clean and not unlinted else 1


if __name__ == "__main__":
    sys.exit(main())
