"""The CPU time of whole processes, with their children."""

import resource
import subprocess
import sys

ROUNDS = 5
PQVP = (sys.executable, "-m", "pqvp")


def jobs_at_lt(jobs, preset="xnet"):
    return [*PQVP, "run", preset, "--fidelity", "lt", "--set", f"workload.jobs={jobs}"]


COMMANDS = {
    "imports": (sys.executable, "-c", "import argparse, rich.console, rich.table, ruamel.yaml"),
    "packages": (sys.executable, "-c", "import argparse, rich, ruamel.yaml"),
    "job": jobs_at_lt(1),
    "kem": (*jobs_at_lt(1, "copma"), "--workload", "kem"),
}


def timed(command, *, check=True):
    """Gives its CPU seconds, and the finished process."""

    def used():
        usage = resource.getrusage(resource.RUSAGE_CHILDREN)
        return usage.ru_utime + usage.ru_stime

    before = used()
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    if check and done.returncode:
        sys.exit(f"{' '.join(map(str, command))} failed:\n{done.stderr}")
    return used() - before, done


def best_of_rounds(measure):
    """`measure` times every subject once, so that the rounds interleave them."""
    rounds = [measure() for _ in range(ROUNDS)]
    return {name: min(each[name] for each in rounds) for name in rounds[0]}


def measure():
    return best_of_rounds(lambda: {name: timed(line)[0] for name, line in COMMANDS.items()})
