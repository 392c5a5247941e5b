"""Runs many simulations side by side."""

import os
import subprocess
import tempfile
import threading
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from dataclasses import dataclass, replace

from pqvp import simulator
from pqvp.comparison import Run
from pqvp.config import Config, with_fidelity
from pqvp.errors import PqvpError

# An RTL build compiles on every core. A second only fills the time in which Verilator uses one.
MOST_RTL_BUILDS = 2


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


class Processes:
    """Only the main thread sees an interrupt, so it must stop the other threads' simulators."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._started: list[subprocess.Popen[bytes]] = []
        self._stopped = False

    def add(self, process: subprocess.Popen[bytes]) -> None:
        with self._lock:
            self._started = [each for each in self._started if each.returncode is None]
            self._started.append(process)
            if self._stopped:
                process.kill()

    def stop(self) -> None:
        with self._lock:
            self._stopped = True
            for process in self._started:
                simulator.stop(process)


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


def usable_cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1
