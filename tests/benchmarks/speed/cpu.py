"""The CPU model's time and QEMU's for one bare-metal C program, without their start-up.

The program brings its own `_start`, and ends through the test finisher.
"""

import json
import sys
import tempfile
from pathlib import Path

from tests.benchmarks.speed.commands import PQVP, best_of_rounds, timed

FLAGS = "-O2 -march=rv32imc -mabi=ilp32 -ffreestanding -nostdlib"
LAYOUT = "-Wl,-Ttext=0x80000000,-N,--no-relax,--no-warn-rwx-segments"
QEMU = ("qemu-system-riscv32", "-M", "virt", "-bios", "none", "-nodefaults", "-display", "none")
EXIT_AT_ONCE = ".globl _start\n_start: li t0, 0x100000\nli t1, 0x5555\nsw t1, 0(t0)\n1: j 1b\n"


def build(source, elf):
    timed(["riscv64-unknown-elf-gcc", *FLAGS.split(), LAYOUT, source, "-o", elf])
    return elf


def run_both(elf, empty):
    start_up, _ = timed([*QEMU, "-kernel", empty])
    qemu, reference = timed([*QEMU, "-kernel", elf], check=False)
    _, done = timed([*PQVP, "run", "xnet", "--elf", elf, "--json", "-"], check=False)
    if not done.stdout:
        sys.exit(done.stderr)
    result = json.loads(done.stdout)
    if result["firmware"]["exit_code"] != reference.returncode:
        sys.exit("pqvp and QEMU end with different codes")
    return {
        "start_up": start_up,
        "qemu": qemu,
        "pqvp": result["host"]["simulate_s"],
        "instructions": result["devices"]["cpu"]["instructions"],
    }


def measure(source):
    """Gives the seconds of an instruction."""
    with tempfile.TemporaryDirectory() as scratch:
        elf = build(source, Path(scratch, "program.elf"))
        Path(scratch, "empty.S").write_text(EXIT_AT_ONCE)
        empty = build(Path(scratch, "empty.S"), Path(scratch, "empty.elf"))
        best = best_of_rounds(lambda: run_both(elf, empty))
    qemu = (best["qemu"] - best["start_up"]) / best["instructions"]
    return {"qemu": qemu, "pqvp": best["pqvp"] / best["instructions"]}
