"""The CPU model's speed against QEMU's, on one bare-metal C program, in turns and the best of five.

usage: cpu_speed.py PROGRAM.c

The program brings its own `_start`, and ends through the test finisher.
"""

import json
import resource
import subprocess
import sys
import tempfile
from pathlib import Path

ROUNDS = 5
FLAGS = "-O2 -march=rv32imc -mabi=ilp32 -ffreestanding -nostdlib"
LAYOUT = "-Wl,-Ttext=0x80000000,-N,--no-relax,--no-warn-rwx-segments"
QEMU = ("qemu-system-riscv32", "-M", "virt", "-bios", "none", "-nodefaults", "-display", "none")
EXIT_AT_ONCE = ".globl _start\n_start: li t0, 0x100000\nli t1, 0x5555\nsw t1, 0(t0)\n1: j 1b\n"


def build(source, elf):
    subprocess.run(
        ["riscv64-unknown-elf-gcc", *FLAGS.split(), LAYOUT, source, "-o", elf], check=True
    )
    return elf


def on_qemu(elf):
    """Gives CPU seconds and the exit code."""
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    done = subprocess.run([*QEMU, "-kernel", elf], check=False)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime, done.returncode


def on_pqvp(elf):
    command = [sys.executable, "-m", "pqvp", "run", "xnet", "--elf", elf, "--json", "-"]
    return json.loads(subprocess.run(command, capture_output=True, check=False).stdout)


def main(source):
    with tempfile.TemporaryDirectory() as scratch:
        elf = build(source, Path(scratch, "program.elf"))
        Path(scratch, "empty.S").write_text(EXIT_AT_ONCE)
        empty = build(Path(scratch, "empty.S"), Path(scratch, "empty.elf"))
        rounds = [(on_qemu(empty), on_qemu(elf), on_pqvp(elf)) for _ in range(ROUNDS)]
    start_ups, references, results = zip(*rounds, strict=True)
    if results[0]["firmware"]["exit_code"] != references[0][1]:
        sys.exit("pqvp and QEMU end with different codes")
    qemu = min(references)[0] - min(start_ups)[0]
    pqvp = min(result["host"]["simulate_s"] for result in results)
    millions = results[0]["devices"]["cpu"]["instructions"] / 1e6
    print(f"QEMU {millions / qemu:,.0f} MIPS, pqvp {millions / pqvp:,.0f} MIPS, without start-up")
    print(f"pqvp / QEMU = {qemu / pqvp:.2f}")


if __name__ == "__main__":
    main(sys.argv[1]) if len(sys.argv) == 2 else sys.exit(__doc__)
