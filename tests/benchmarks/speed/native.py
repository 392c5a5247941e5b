"""The subjects of pqvp-bench, which interleaves five repetitions of each in one process."""

import json
import subprocess
import sys
from collections import defaultdict

from tests.benchmarks.page import ROOT

import pqvp

FAMILIES = ("product", "multiplier", "transaction")
MULTIPLIERS = {
    "xnet": ("x-net", "xnet", {}),
    "copma": ("COPMA", "copma", {}),
    "small": ("SMALL", "small", {}),
    "lfsr1": ("LFSR I", "lfsr", {"acc.architecture": 1}),
    "lfsr2": ("LFSR II", "lfsr", {"acc.architecture": 2}),
}


def bursts_of_a_job(preset, settings):
    row = pqvp.run(preset, settings | {"workload.jobs": 1}).iloc[0]
    return int(row["devices.acc.bursts_read"] + row["devices.acc.bursts_written"])


def measure(families):
    command = [ROOT / "build/bin/pqvp-bench", "--benchmark_format=json", *families]
    done = subprocess.run(command, stdout=subprocess.PIPE, check=False)
    if done.returncode:
        sys.exit(f"pqvp-bench exited with {done.returncode}")
    repetitions = defaultdict(list)
    for run in json.loads(done.stdout)["benchmarks"]:
        if run["run_type"] == "iteration":
            repetitions[run["run_name"].partition("/min_time")[0]].append(run["piece"])
    best = {name: min(seconds) for name, seconds in repetitions.items()}
    if "multiplier" in families:
        for design, (_, preset, settings) in MULTIPLIERS.items():
            added = best[f"multiplier/{design}/at"] - best[f"multiplier/{design}/lt"]
            best[f"multiplier/{design}/burst"] = added / bursts_of_a_job(preset, settings)
    return best
