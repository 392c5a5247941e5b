"""What each kind of cycle and each beat costs a device, measured once on its gates."""

import tempfile
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import partial
from pathlib import Path

from pqvp.base.catalogue import Json
from pqvp.base.errors import PqvpError
from pqvp.inputs.config import Config
from pqvp.running import simulator
from pqvp.running.energy import events_of, idle_cycles
from pqvp.running.identity import digest
from pqvp.running.result import Result
from pqvp.silicon import cache
from pqvp.silicon.designs import Design
from pqvp.silicon.entries import Announce
from pqvp.technology.gate_file import GateFile

_JOBS = {"polymul": 4, "kem": 1, "signature": 1, "soc": 2}
_OF_THE_WORK = (
    *("accumulate", "operands", "rings", "scheme", "operation", "saber", "scloud", "hash_bytes"),
    *("message_bytes", "prehash", "external_mu"),
)
_OF_THE_WIRING = ("base", "irq", "clock", "count", "fidelity", "priority", "rtl_seed", "lose_irq")
_SEED = 0x5EED_CE11
_LATENCIES = (7, 50)
"""A stall costs most as it begins and ends. Two lengths tell that from a further cycle's cost."""
_MOST_TERMS = 4


def characterised(config: Config, design: Design, gates: GateFile, announce: Announce) -> Json:
    """Gives `each`, what the gates counted for one event of each kind, or else why that is unknown.

    The device runs a few jobs of the run's own kind, alone on a plain memory. For a user's program
    or script they are `soc`'s.
    """
    workload = config.data["workload"]
    kind = workload["name"] if workload["name"] in _JOBS else "soc"
    work = {
        key: workload[key] for key in _OF_THE_WORK if key in workload and kind == workload["name"]
    }
    jobs = _JOBS[kind]
    if kind == "polymul":
        work["accumulate"] = min(work.get("accumulate", 1), _MOST_TERMS)
        jobs = max(jobs, 2 * work["accumulate"] * max(1, len(work.get("rings", ()))))
    work |= {"name": kind, "jobs": jobs}
    if "baseline" in config.workload.parameters:
        work["baseline"] = False
    device = {key: value for key, value in design.settings.items() if key not in _OF_THE_WIRING}

    def run(path: Path, latency: int) -> Result:
        data = {key: config.data[key] for key in ("plugins", "documents") if key in config.data} | {
            "clocks": {"sys": 100_000_000},
            "bus": {"width": config.data["bus"].get("width", 64)},
            "simulation": {"seed": _SEED},
            "devices": {
                "cpu": {"type": "cpu"},
                "ram": {"type": "memory", "size": 16 << 20, "latency": latency},
                "acc": device | {"fidelity": "rtl"},
            },
            "workload": work,
            "gates": {"acc": str(path)},
        }
        alone = replace(config, data=data, outputs={}, warnings=(), at_fmax=())
        with tempfile.TemporaryFile() as printed:
            return simulator.simulate(alone, output=printed)

    def measure() -> Json:
        announce(f"Measuring the energy of {design.core.top}'s cycles, which is then cached")
        with ThreadPoolExecutor() as pool:
            near, far = pool.map(partial(run, gates.path()), _LATENCIES)
        for result in (near, far):
            if not result.ok:
                raise PqvpError(result.message)
            if place := result.devices["acc"]["gates"].get("departure"):
                return {"unknown": f"its gates differ from its RTL, first at {place}"}
        return {"each": _per_event(near, far.devices["acc"])}

    try:
        return cache.noted(digest([gates.name, device, work]), measure)
    except PqvpError as error:
        return {"unknown": f"it could not be measured alone under {kind} ({error})"}


def _per_event(near: Result, far: Json) -> Json:
    device = near.devices["acc"]
    counted, stalls = device["gates"], device["stall_cycles"]
    further = max(1, far["stall_cycles"] - stalls)
    waiting = {
        figure: min(total, stalls * max(0, far["gates"]["stall"][figure] - total) / further)
        for figure, total in counted["stall"].items()
    }
    at_edges = {figure: total - waiting[figure] for figure, total in counted["stall"].items()}
    counted = counted | {"stall": waiting, "stall_edges": at_edges}
    return {
        event: {figure: total / count for figure, total in counted[event].items()}
        for event, count in events_of(device, idle_cycles(near.data, "acc")).items()
        if count
    }
