"""Measures pqvp's speed against its targets, and exits with 1 unless all are met.

A run with no argument that measures everything rewrites the table of docs/start/performance.md.
"""

import argparse
import os
import sys
from pathlib import Path

from tests.benchmarks import page
from tests.benchmarks.speed import commands, cpu, native, release, scale, targets, vhdl

PARTS = (*native.FAMILIES, "cpu", "vhdl", "commands", "scale", "release")
PAGE = page.ROOT / "docs/start/performance.md"
CPU_PROGRAM = Path(os.environ.get("PQVP_SHARED", page.ROOT.parent / "shared"), "bench/cpu_loop.c")


def parse_arguments():
    parser = argparse.ArgumentParser(prog="./dev bench", description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=", ".join(PARTS))
    parser.add_argument(
        "--cpu-program", type=Path, metavar="FILE.c", help="what pqvp's CPU and QEMU run"
    )
    arguments = parser.parse_args()
    if unknown := [part for part in arguments.parts if part not in PARTS]:
        parser.error(f"{unknown[0]} is no part; choose from {', '.join(PARTS)}")
    if arguments.cpu_program and not arguments.cpu_program.is_file():
        parser.error(f"{arguments.cpu_program} is not a file")
    return arguments


def say(text):
    print(f"==> {text}", file=sys.stderr, flush=True)


def measure(parts, cpu_program):
    figures = {}
    if families := [part for part in parts if part in native.FAMILIES]:
        say(f"Timing {', '.join(families)}")
        figures |= native.measure(families)
    others = {
        "vhdl": vhdl.measure,
        "commands": commands.measure,
        "release": release.measure,
        "scale": scale.measure,
    }
    if cpu_program.is_file():
        others["cpu"] = lambda: cpu.measure(cpu_program)
    elif "cpu" in parts:
        say("The CPU is not measured: name a program with --cpu-program")
    for part, run in others.items():
        if part in parts:
            say(f"Timing {part}")
            figures |= {f"{part}/{name}": value for name, value in run().items()}
    return figures


def conditions():
    tools = {
        "g++": "g++",
        "Verilator": "verilator",
        "GHDL": "ghdl",
        "QEMU": cpu.QEMU[0],
        "Python": sys.executable,
    }
    versions = ", ".join(f"{name} {page.version_of(program)}" for name, program in tools.items())
    return f"Measured on {page.machine()}, with {versions}."


def main():
    arguments = parse_arguments()
    figures = measure(arguments.parts or PARTS, arguments.cpu_program or CPU_PROGRAM)
    ratios = [each for each in targets.RATIOS if not arguments.parts or each.worst(figures)]
    table = targets.table_of(ratios, figures)
    print(table)
    gave = {name.partition("/")[0] for name in figures}
    complete = bool(ratios) and all(each.worst(figures) for each in ratios)
    complete &= gave.issuperset(arguments.parts)
    if not complete:
        say(f"Not all was measured, so {PAGE.relative_to(page.ROOT)} stays as it is")
    elif not arguments.parts and not arguments.cpu_program:
        page.rewrite(PAGE, {"table": f"{table}\n\n{conditions()}"})
        say(f"Rewrote {PAGE.relative_to(page.ROOT)}")
    return int(not complete or any(each.is_missed(figures) for each in ratios))


if __name__ == "__main__":
    sys.exit(main())
