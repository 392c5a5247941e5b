"""What a run was asked to do, so that it is only ever ranked against runs that did the same."""

import math
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

from pqvp.base.catalogue import Json
from pqvp.running.captions import counted, is_of_a_scheme, listed, manner
from pqvp.running.result import follows_script, ring_of


@dataclass(frozen=True)
class Work:
    kind: str
    """In words. Runs that differ in it solve different problems."""
    jobs: int
    """How many it was given. Of a program or a script, how many the accelerators did."""
    is_uniform: bool
    """Its jobs are alike, so one of them can stand for the run."""


def accelerators(result: Json) -> dict[str, Json]:
    """The statistics of those that did some work. A user's block may have no `core_cycles`."""
    return {
        name: each
        for name, each in result["devices"].items()
        if each.get("jobs") and takes_jobs(each)
    }


def memories_used(result: Json) -> list[str]:
    """Those that a master has reached over the bus."""
    devices = result["devices"]
    targets = result["bus"].get("targets", ())
    return [name for name in targets if devices.get(name, {}).get("type") == "memory"]


def channel_loads(result: Json) -> dict[str, Json]:
    """Those of a shared bus, under "bus", and of each memory where that tells more."""
    bus, memories = result["bus"], memories_used(result)
    each = {name: bus["targets"][name] for name in memories}
    if result["config"]["bus"]["topology"] == "crossbar" and each:
        return each
    return {"bus": bus} | (each if len(each) > 1 else {})


def takes_jobs(device: Json) -> bool:
    """It has the shell, or a driver."""
    return "core_cycles" in device or "offers" in device


def work_of(result: Json) -> Work:
    """Of a run that ended well."""
    config, working = result["config"], accelerators(result)
    workload, done = config["workload"], result["workload"]
    rings = [ring for name in working if (ring := ring_of(result, name))]
    match workload["name"]:
        case "polymul":
            return _products(workload, rings, done["jobs"])
        case _ if is_of_a_scheme(workload):
            return _scheme(config, done)
        case "soc":
            requests = [each["request"] for each in done["by_device"].values()]
            jobs = workload["jobs"] * len(requests)
            kind = f"requests for {_mix(requests)}"
            if any("rounds" in each for each in done["by_device"].values()):
                return _by_chance(kind, config, jobs)
            return Work(kind, jobs, len({*requests}) == 1)
    # Two drivers show by their jobs that they did the same. With none, only the file can tell.
    jobs = sum(each["jobs"] for each in working.values())
    fed = f", given {workload['stdin']}" if workload.get("stdin") else ""
    if not jobs:
        return Work((workload.get("elf") or workload["script"]) + fed, 0, is_uniform=False)
    others = [
        each.get("offers") or each["type"]
        for name, each in working.items()
        if not ring_of(result, name)
    ]
    moved = f" on {done['operand_bytes']:,} bytes" if "operand_bytes" in done else ""
    kind = f"a program for {listed(sorted({*rings, *others}))}{moved}{fed}"
    return Work(kind, jobs, is_uniform=False)


def failed_jobs(result: Json) -> int:
    """A script, or a program that may misuse devices, is taken to make them fail on purpose."""
    if follows_script(result) or result["config"]["workload"].get("allow_misuse"):
        return 0
    return sum(each.get("failed_jobs", 0) for each in result["devices"].values())


def jobs_of(result: Json) -> int:
    """Those among which a run's figures are divided. A user's program or script is one job."""
    done = result["workload"]
    return 1 if _is_program(result) else int(done.get("served", done["jobs"]))


def has_arrivals(result: Json) -> bool:
    """Requests came at a rate, so the run's length and its throughput tell only of that."""
    return "capacity_per_second" in result["workload"]


def compared_time_ns(result: Json) -> float:
    """The time on which a model is set against RTL. In overload, that of a request at capacity."""
    done = result["workload"]
    if not has_arrivals(result):
        return float(result["time_ns"])
    return float(done.get("latency_p99_ns") or 1e9 / done["capacity_per_second"])


def job_time_ns(result: Json) -> float:
    """Without the start-up, whose share would depend on the number of jobs."""
    workload = result["workload"]
    if operations := workload.get("operations", {}).values():
        return float(sum(each["time_ns"] * each["count"] for each in operations) / workload["jobs"])
    if _is_program(result) or not workload["jobs_per_second"]:
        return float(result["time_ns"])
    return float(1e9 / workload["jobs_per_second"])


def _is_program(result: Json) -> bool:
    return result["config"]["workload"]["name"] in ("firmware", "registers")


def _products(workload: Json, rings: list[str], jobs: int) -> Work:
    sums = f" in sums of {workload['accumulate']}" if workload["accumulate"] > 1 else ""
    if workload["input"]:
        kind = f"the products of {workload['input']} on {_mix(rings)}{sums}"
        return Work(kind, jobs, is_uniform=False)
    # A run that ends within a sum, or within a round of the rings, has another mix of jobs.
    period = workload["accumulate"] * max(1, len(workload["rings"]))
    rings = workload["rings"] or rings
    # The first round alone cannot be told from the set-up that it pays for.
    is_uniform = workload["jobs"] % period == 0 and workload["jobs"] > period
    return Work(f"{_mix(rings)} products{sums}", jobs, is_uniform)


def _scheme(config: Json, done: Json) -> Work:
    workload, jobs = config["workload"], done["jobs"]
    if workload["input"]:
        return Work(f"{workload['scheme']} on {workload['input']}", jobs, is_uniform=False)
    whole = "KEMs" if workload["name"] == "kem" else f"{workload['name']}s"
    operation = whole if workload["operation"] == "all" else workload["operation"]
    kind = f"{workload['scheme']} {operation}{manner(workload)}"
    if any("rounds" in each for each in done["operations"].values()):
        return _by_chance(kind, config, jobs)
    return Work(kind, jobs, is_uniform=True)


def _by_chance(kind: str, config: Json, jobs: int) -> Work:
    """A signature's rounds are a matter of chance, so only the very same jobs are like work."""
    return Work(f"{kind}, seed {config['simulation']['seed']}", jobs, is_uniform=False)


def _mix(parts: Iterable[str]) -> str:
    """Only their proportions count, so that four like devices do what one does."""
    counts = Counter(parts)
    unit = math.gcd(*counts.values())
    return listed(
        [name if n == unit else f"{n // unit} x {name}" for name, n in sorted(counts.items())]
    )


def in_words(work: Work) -> str:
    return f"{work.kind} ({counted(work.jobs, 'job')})" if work.jobs else work.kind
