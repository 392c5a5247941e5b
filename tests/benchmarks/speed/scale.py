"""How time and memory grow with ten times the jobs, requests, devices and points.

Each usual size is large enough that start-up is a small part of its time. These are long, and run
once.
"""

import json
import re
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from contextlib import suppress
from pathlib import Path

from tests.benchmarks.speed.commands import PQVP, cpu_seconds, jobs_at_lt

POLL_S = 0.01


def family_of(pid):
    yield pid
    for children in Path(f"/proc/{pid}/task").glob("*/children"):
        yield from children.read_text().split()


def peak_bytes(command):
    """The peak resident memory of the command, plus that of its largest child.

    getrusage would give only the larger of the two, behind which a simulator's growth could hide.
    """
    peaks = defaultdict(int)
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        while process.poll() is None:
            with suppress(OSError):  # a process has just ended
                for pid in family_of(process.pid):
                    status = Path(f"/proc/{pid}/status").read_text()
                    if found := re.search(r"Name:\s*(.*)(?s:.*)VmHWM:\s*(\d+) kB", status):
                        peaks[found[1]] = max(peaks[found[1]], 1024 * int(found[2]))
            time.sleep(POLL_S)
    if process.returncode or "pqvp-sim" not in peaks:
        sys.exit(f"{' '.join(map(str, command))} failed, or its simulator was never seen")
    return sum(peaks.values())


def cost_of(command):
    """Its CPU seconds, with its children's, and its peak bytes."""
    before = cpu_seconds()
    peak = peak_bytes(command)
    return cpu_seconds() - before, peak


def at_run(*settings):
    return [*PQVP, "run", "xnet", "--fidelity", "at", *(f"--set={each}" for each in settings)]


def jobs(count):
    return cost_of(jobs_at_lt(count))


def requests(count):
    """At under half of the rate that the platform can hold."""
    return cost_of(at_run("workload.name=soc", "workload.rate=50000", f"workload.jobs={count}"))


def devices(count):
    """They share one bus, and each does the same number of jobs."""
    return cost_of(at_run(f"acc.count={count}", "workload.jobs=6000"))


def points(count):
    with tempfile.TemporaryDirectory() as scratch:
        study, out = Path(scratch, "study.yaml"), Path(scratch, "out")
        axes = {"acc.v": [8, 16, 32, 64, 128], "ram.latency": [*range(1, count // 5 + 1)]}
        goals = {"time_ns": "min", "acc.v": "min"}
        study.write_text(
            json.dumps({"platform": "copma", "fidelity": "at", "axes": axes, "objectives": goals})
        )
        cost = cost_of([*PQVP, "sweep", study, "--out", out, "--jobs", "2"])
        counts = json.loads((out / "sweep.json").read_text())["statuses"]
    if counts != {"ok": count}:
        sys.exit(f"not every point ran: {counts}")
    return cost


USUAL = {jobs: 150_000, requests: 8000, devices: 3, points: 100}


def measure():
    figures = {}
    for work, usual in USUAL.items():
        for size, count in (("usual", usual), ("tenfold", 10 * usual)):
            name = f"{work.__name__}/{size}"
            figures[name], figures[f"{name}/bytes"] = work(count)
    return figures
