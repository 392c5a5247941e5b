"""The CPU time of whole processes, with their children."""

import json
import resource
import subprocess
import sys

ROUNDS = 5
PQVP = (sys.executable, "-m", "pqvp")


def jobs_at_lt(jobs, preset="xnet"):
    return [*PQVP, "run", preset, "--fidelity", "lt", "--set", f"workload.jobs={jobs}"]


LT_JOBS = 500_000
ML_KEM = ("run", "xnet", "--workload", "kem", "--set", "workload.scheme=mlkem768")
PLACEMENTS = {"software": "workload.offload=false", "offloaded": "keccak.enabled=true"}


def cpu_seconds():
    """Of all children that have ended."""
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def timed(command, *, check=True):
    """Gives its CPU seconds, and the finished process."""
    before = cpu_seconds()
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    if check and done.returncode:
        sys.exit(f"{' '.join(map(str, command))} failed:\n{done.stderr}")
    return cpu_seconds() - before, done


def best_of_rounds(measure):
    """`measure` times every subject once, so that the rounds interleave them."""
    rounds = [measure() for _ in range(ROUNDS)]
    return {name: min(each[name] for each in rounds) for name in rounds[0]}


def result_of(command):
    return json.loads(timed([*command, "--json", "-"])[1].stdout)


def firmware(placement, load):
    settings = (placement, f"traffic.load={load}", "workload.jobs=4")
    result = result_of([*PQVP, *ML_KEM, *(f"--set={each}" for each in settings)])
    return result["host"]["simulate_s"]


def one_round():
    figures = {"one_job": timed(jobs_at_lt(1))[0], "job": timed(jobs_at_lt(LT_JOBS))[0] / LT_JOBS}
    for name, placement in PLACEMENTS.items():
        figures[f"{name}/alone"] = firmware(placement, 0)
        figures[f"{name}/loaded"] = firmware(placement, 0.5)
    return figures


def measure():
    return best_of_rounds(one_round)
