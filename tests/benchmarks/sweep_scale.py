"""Times AT sweeps of polymul on two cores, and how they grow with ten times the points or jobs.

Exits with 1 if 1,000 points take two minutes, if time grows faster than the work, or if memory
grows by a quarter.
"""

import json
import os
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

CORES = 2
MOST_SECONDS = 120
MOST_TIME_GROWTH = 12
MOST_MEMORY_GROWTH = 1.25


@dataclass(frozen=True)
class Cost:
    wall_s: float
    cpu_s: float
    """Of the command and its simulators."""
    peak_mib: float
    """Of the largest process."""


def measure(axes: dict[str, list[int]], jobs: int) -> Cost:
    with tempfile.TemporaryDirectory() as folder:
        study = {"platform": "copma", "fidelity": "at", "set": {"workload.jobs": jobs}}
        study["objectives"] = {"time_ns": "min", "acc.v": "min"}
        Path(folder, "study.yaml").write_text(json.dumps(study | {"axes": axes}))
        command = ["-m", "pqvp", "sweep", "study.yaml", "--out", "out", "--jobs", str(CORES)]
        start = time.monotonic()
        process = subprocess.Popen(
            [sys.executable, *command],
            cwd=folder,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
        )
        _, status, usage = os.wait4(process.pid, 0)
        wall_s = time.monotonic() - start
        process.returncode = os.waitstatus_to_exitcode(status)
        if process.returncode:
            sys.exit(f"the sweep exited with {process.returncode}")
        counts = json.loads(Path(folder, "out/sweep.json").read_text())["statuses"]
    if list(counts) != ["ok"]:
        sys.exit(f"not every point ran: {counts}")
    cost = Cost(wall_s, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024)
    print(f"{counts['ok']:6} {jobs:6} {cost.wall_s:7.1f} {cost.cpu_s:7.1f} {cost.peak_mib:9.1f}")
    return cost


def grows_well(what: str, small: Cost, large: Cost) -> bool:
    times, memory = large.cpu_s / small.cpu_s, large.peak_mib / small.peak_mib
    print(f"ten times the {what}: {times:.1f} times the CPU time, {memory:.2f} times the memory")
    return times <= MOST_TIME_GROWTH and memory <= MOST_MEMORY_GROWTH


def main() -> int:
    os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[:CORES])
    designs = {"acc.v": [8, 16, 32, 64, 128], "bus.width": [32, 64]}
    print("points   jobs  wall s   CPU s  peak MiB")
    hundred, thousand = (
        measure(designs | {"ram.latency": [*range(1, n + 1)]}, 8) for n in (10, 100)
    )
    short, long = (measure(designs, jobs) for jobs in (200, 2000))
    verdicts = [grows_well("points", hundred, thousand), grows_well("jobs", short, long)]
    return 0 if all(verdicts) and thousand.wall_s < MOST_SECONDS else 1


if __name__ == "__main__":
    sys.exit(main())
