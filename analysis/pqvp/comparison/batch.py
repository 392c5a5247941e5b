"""Runs many simulations side by side."""

import tempfile
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from dataclasses import dataclass, replace

from pqvp.base.errors import PqvpError
from pqvp.comparison.runs import Run
from pqvp.inputs.config import Config, with_fidelity
from pqvp.running import simulator
from pqvp.running.pool import MOST_RTL_BUILDS, Processes, usable_cores


@dataclass(frozen=True)
class Task:
    name: str
    config: Config
    fidelity: str


def run_all(tasks: Sequence[Task], ended: Callable[[Task, Run], None]) -> list[Run]:
    """Gives the runs in the tasks' order. No simulator outlives the call, even if interrupted."""
    cores = usable_cores()
    models = ThreadPoolExecutor(cores)
    rtl = ThreadPoolExecutor(min(MOST_RTL_BUILDS, max(1, cores // 2)))
    processes = Processes()
    try:
        futures = {
            (rtl if task.fidelity == "rtl" else models).submit(_run, task, processes): task
            for task in tasks
        }
        for future in as_completed(futures):
            ended(futures[future], future.result())
        return [future.result() for future in futures]
    finally:
        for pool in (models, rtl):
            pool.shutdown(wait=False, cancel_futures=True)
        processes.stop()
        for pool in (models, rtl):
            pool.shutdown()


def _run(task: Task, processes: Processes) -> Run:
    """The simulator's stderr would break up a progress display, so only a failure passes it on."""
    config = with_fidelity(task.config, task.fidelity, force_accelerators=True)
    with tempfile.TemporaryFile() as log:
        try:
            result = simulator.simulate(config, log=log, started=processes.add)
            run = Run.ended(task.fidelity, result)
        except PqvpError as error:
            run = Run.broken(task.fidelity, error)
        if run.ok:
            return run
        log.seek(0)
        printed = log.read().decode(errors="replace")
        return replace(run, message=f"{run.message}\n{printed}".rstrip())
