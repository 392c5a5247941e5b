"""The last commit against the release: a cold `./dev demo`, and a job at RTL."""

import io
import os
import subprocess
import tarfile
import tempfile
import time
from pathlib import Path

from tests.benchmarks.page import ROOT
from tests.benchmarks.speed.commands import best_of_rounds, result_of, timed

RELEASE = "8abc7d3"
RTL_JOBS = 100


def export(commit, folder):
    """False if this clone lacks the commit."""
    done = subprocess.run(["git", "archive", commit], cwd=ROOT, stdout=subprocess.PIPE, check=False)
    if done.returncode == 0:
        with tarfile.open(fileobj=io.BytesIO(done.stdout)) as archive:
            archive.extractall(folder, filter="tar")
    return done.returncode == 0


def with_no_caches(folder, *command):
    ours = [f"--unset={name}" for name in os.environ if name.startswith("PQVP_")]
    caches = [f"PQVP_CACHE={folder}/cache", "CCACHE_DISABLE=1", "PIP_NO_CACHE_DIR=1"]
    return ["env", *ours, "--unset=PYTHONPATH", *caches, *command]


def cold_demo(folder):
    began = time.monotonic()
    timed(with_no_caches(folder, folder / "dev", "demo"))
    return time.monotonic() - began


def rtl_job(folder, preset):
    run = [folder / ".venv/bin/pqvp", "run", preset, "--fidelity", "rtl"]
    result = result_of(with_no_caches(folder, *run, "--set", f"workload.jobs={RTL_JOBS}"))
    return result["host"]["simulate_s"] / RTL_JOBS


def measure():
    with tempfile.TemporaryDirectory() as scratch:
        trees = {"then": Path(scratch, "then"), "now": Path(scratch, "now")}
        if not (export(RELEASE, trees["then"]) and export("HEAD", trees["now"])):
            return {}
        demos = {f"demo/{name}": cold_demo(folder) for name, folder in trees.items()}
        return demos | best_of_rounds(
            lambda: {
                f"{preset}/{name}": rtl_job(folder, preset)
                for preset in ("copma", "small")
                for name, folder in trees.items()
            }
        )
