"""A scheme's speed-up over software, from one more run. Runs that need the same one share it."""

import json
import tempfile
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from pqvp.base.catalogue import Json
from pqvp.base.errors import InputError, PqvpError
from pqvp.inputs.config import Config
from pqvp.running.cache import CachedResults, claimed
from pqvp.running.identity import digest, installation
from pqvp.running.result import Result

_OF_THE_WORK = ("name", "scheme", "operation", "corrupt", "code", "data", "memory")
_OF_SIGNING = ("message_bytes", "context_bytes", "prehash", "deterministic", "external_mu")
_OF_ACCELERATORS = ("burst", "outstanding")


class _BaselineError(Exception):
    """It did not end well."""


def add_speedups(config: Config, result: Result, simulate: Callable[[Config], Result]) -> None:
    """Puts them in the place of the sums that the simulator gives under `compared`."""
    workload = result.data.get("workload", {})
    operations = workload.get("operations", {})
    sums = {name: each.pop("compared") for name, each in operations.items()}
    if not sums or not result.ok:
        return
    software = operations
    if workload["device"] or workload["keccak"]:
        if not result.data["config"]["workload"]["baseline"]:
            return
        try:
            software = _in_software(config, result.data["config"], simulate)
        except _BaselineError as error:
            problem = f"the speed-up is unknown, since the software baseline failed: {error}"
            result.data["warnings"].append(problem)
            return
    for name in operations.keys() & software.keys():
        own, compared = operations[name], sums[name]
        total = software[name]["cycles"] * compared["count"]
        own["software_cycles"] = software[name]["cycles"]
        own["software_split"] = dict(software[name]["split"])
        own["speedup"] = total / compared["cycles"]
        if "bound_cycles" in own:
            own["bound_speedup"] = total / (compared["cycles"] - compared["waiting"])


def _in_software(config: Config, resolved: Json, simulate: Callable[[Config], Result]) -> Json:
    data = _without_accelerators(config, resolved)
    jobs = _first_jobs(resolved["workload"]["input"], data["workload"]["jobs"])
    name, cache = digest([installation(), data, list(data["devices"]), jobs]), CachedResults()
    with claimed(cache.folder / f"{name}.lock"), tempfile.NamedTemporaryFile("w") as file:
        if known := cache.result(name):
            return known
        if jobs:
            json.dump(jobs, file)
            file.flush()
            data["workload"]["input"] = file.name
        data["simulation"]["max_wall_time"] = resolved["simulation"]["max_wall_time"]
        try:
            result = simulate(replace(config, data=data, outputs={}, warnings=()))
        except InputError as error:
            # Software takes more stack, so it may not fit where the offloaded run does.
            raise _BaselineError(str(error)) from None
        if not result.ok:
            raise _BaselineError(result.message)
        cache.write_result(name, result.data["workload"]["operations"])
        return dict(result.data["workload"]["operations"])


def _without_accelerators(config: Config, resolved: Json) -> Json:
    """Only what the CPU can feel: a private port hides other masters, which are slow to run."""
    is_shared = any(
        each["type"] == "cpu" and each["port"] != "private" for each in resolved["devices"].values()
    )
    devices = {
        name: each
        for name, each in resolved["devices"].items()
        if name not in (*config.accelerators, *config.blocks)
        and (each["type"] != "traffic" or (is_shared and each["load"] > 0))
    }
    bus = {key: value for key, value in resolved["bus"].items() if key not in _OF_ACCELERATORS}
    asked = resolved["workload"]
    return {
        "clocks": {each["clock"]: resolved["clocks"][each["clock"]] for each in devices.values()},
        "bus": bus,
        "simulation": {key: resolved["simulation"][key] for key in ("seed", "job_timeout")},
        "devices": devices,
        "workload": {key: asked[key] for key in (*_OF_THE_WORK, *_OF_SIGNING) if key in asked}
        | {"jobs": min(asked["jobs"], asked["baseline_jobs"] or asked["jobs"]), "offload": False},
    }


def _first_jobs(file: str, count: int) -> list[Json]:
    try:
        return list(json.loads(Path(file).read_bytes())[:count]) if file else []
    except (OSError, ValueError, TypeError):
        raise PqvpError(f"{file} has changed") from None
