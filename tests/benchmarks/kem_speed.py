"""Whole `pqvp run` processes for Saber's keygen, encaps and decaps at LT, the best of five.

usage: kem_speed.py

The run includes start-up and the software baseline. It fails if it takes a second or more.
"""

import resource
import subprocess
import sys
import time

ROUNDS = 5
LIMIT_S = 1.0
KEM = "run copma --workload kem --fidelity lt --set workload.scheme=saber --set workload.jobs=1"
START_UP = "run copma --fidelity lt --set workload.jobs=1"


def timed(arguments):
    """Gives seconds by the clock, and of CPU time."""

    def cpu_seconds():
        usage = resource.getrusage(resource.RUSAGE_CHILDREN)
        return usage.ru_utime + usage.ru_stime

    began, used = time.perf_counter(), cpu_seconds()
    command = [sys.executable, "-m", "pqvp", *arguments.split()]
    subprocess.run(command, stdout=subprocess.DEVNULL, check=True)
    return time.perf_counter() - began, cpu_seconds() - used


def main():
    rounds = [(*timed(KEM), *timed(START_UP)) for _ in range(ROUNDS)]
    wall, cpu, _, bare_cpu = map(min, zip(*rounds, strict=True))
    print(f"Saber: {wall:.2f} s by the clock, {cpu:.2f} s of CPU time")
    print(f"Saber / a run of one product = {cpu / bare_cpu:.2f}")
    return 0 if wall < LIMIT_S else f"that is not under {LIMIT_S:g} s"


if __name__ == "__main__":
    sys.exit(main())
