"""How time and memory grow with the work: a million LT jobs, and AT sweeps on two cores.

These are long, and run once.
"""

import json
import os
import re
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from contextlib import suppress
from pathlib import Path

from tests.benchmarks.speed.commands import PQVP, jobs_at_lt, timed

CORES = 2
POLL_S = 0.01
DESIGNS = {"acc.v": [8, 16, 32, 64, 128], "bus.width": [32, 64]}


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


def sweep(latencies, jobs, watch):
    """Gives what `watch` makes of the command that runs the sweep."""
    with tempfile.TemporaryDirectory() as scratch:
        study, out = Path(scratch, "study.yaml"), Path(scratch, "out")
        keys = {"platform": "copma", "fidelity": "at", "set": {"workload.jobs": jobs}}
        keys["objectives"] = {"time_ns": "min", "acc.v": "min"}
        keys["axes"] = DESIGNS | {"ram.latency": [*range(1, latencies + 1)]}
        study.write_text(json.dumps(keys))
        seen = watch([*PQVP, "sweep", study, "--out", out, "--jobs", str(CORES)])
        counts = json.loads((out / "sweep.json").read_text())["statuses"]
    if list(counts) != ["ok"]:
        sys.exit(f"not every point ran: {counts}")
    return seen


def cpu_seconds(command):
    return timed(command)[0]


def measure():
    os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[:CORES])
    began = time.monotonic()
    thousand = sweep(100, 8, cpu_seconds)
    return {
        "1000_points/wall": time.monotonic() - began,
        "1000_points": thousand,
        "100_points": sweep(10, 8, cpu_seconds),
        "1000_points/bytes": sweep(100, 8, peak_bytes),
        "100_points/bytes": sweep(10, 8, peak_bytes),
        "2000_jobs": sweep(1, 2000, cpu_seconds),
        "200_jobs": sweep(1, 200, cpu_seconds),
        "2000_jobs/bytes": sweep(1, 2000, peak_bytes),
        "200_jobs/bytes": sweep(1, 200, peak_bytes),
        "million/bytes": peak_bytes(jobs_at_lt(1_000_000)),
        "ten_thousand/bytes": peak_bytes(jobs_at_lt(10_000)),
        "million": cpu_seconds(jobs_at_lt(1_000_000)),
    }
