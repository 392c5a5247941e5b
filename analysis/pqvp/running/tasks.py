"""Runs one point, and many side by side on this machine."""

import json
import os
import subprocess
import tempfile
import threading
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import IO

from pqvp.base.catalogue import Json
from pqvp.base.errors import InputError, PqvpError
from pqvp.inputs.config import Config
from pqvp.running import files_read, simulator
from pqvp.running.identity import installed_folders
from pqvp.running.pool import MOST_RTL_BUILDS, Processes
from pqvp.running.result import follows_script, runs_own_program

FORMAT = 1
IMPOSSIBLE = "impossible"

_LOG_TAIL_BYTES = 2000


@dataclass(frozen=True)
class Task:
    name: str
    config: Config
    inputs: list[Path]
    """The files that its settings name."""
    timeout_s: float


@dataclass(frozen=True)
class Outcome:
    result: Json
    sought: files_read.Sought


Ended = Callable[[Task, Outcome], None]
Runner = Callable[[Iterable[Task], Ended], None]
"""Takes tasks only as it has room for them, and reports each in the caller's thread."""


class _Builds:
    """A design's first run as RTL may compile it on every core, so few of those run at once."""

    def __init__(self) -> None:
        self._turns = threading.Semaphore(MOST_RTL_BUILDS)
        self._built: set[str] = set()

    @contextmanager
    def turn(self, config: Config) -> Iterator[None]:
        data = config.data
        rtl = [
            device
            for name, device in data["devices"].items()
            if name in config.blocks or device.get("fidelity") == "rtl"
        ]
        design = json.dumps([rtl, data["bus"], data["workload"]]) if rtl else None
        if design is None or design in self._built:
            yield
            return
        with self._turns:
            yield
            self._built.add(design)


_builds = _Builds()


def failure(status: str, message: str) -> Json:
    """The result of a point for which the simulator gave none."""
    return {"format": FORMAT, "status": status, "message": message, "verified": False}


def run_point(task: Task, processes: Processes) -> Outcome:
    """Gives a result, whatever becomes of the run."""
    with files_read.logged(task.config) as (config, sought):
        result = _simulate(replace(task, config=config), processes)
    return Outcome(result, _users(sought) if sought else [])


def _users(sought: files_read.Sought) -> files_read.Sought:
    """Verilator also searches beside pqvp's RTL, which lies elsewhere on each machine."""
    shipped = installed_folders()["rtl"]
    ours = (shipped.absolute(), shipped.resolve())
    return [each for each in sought if not any(map(Path(each[0]).is_relative_to, ours))]


def _simulate(task: Task, processes: Processes) -> Json:
    own, late = Processes(), threading.Event()

    def started(process: subprocess.Popen[bytes]) -> None:
        processes.add(process)
        own.add(process)

    def expire() -> None:
        late.set()
        own.stop()

    timer = threading.Timer(task.timeout_s, expire)
    timer.daemon = True
    with _builds.turn(task.config), tempfile.TemporaryFile() as log:
        try:
            timer.start()
            data = simulator.simulate(task.config, log=log, output=log, started=started).data
        except PqvpError as error:
            is_about_a_key = isinstance(error, InputError) and error.place
            data = failure(IMPOSSIBLE if is_about_a_key else error.status, str(error))
        finally:
            timer.cancel()
        if data["status"] == "ok" and not late.is_set():
            return _verified(data)
        if late.is_set():
            message = f"took more than {task.timeout_s:g} s of real time; raise the study's timeout"
            data = failure("time_limit", message)
        return data | {"log": _tail(log)}


def run_locally(tasks: Iterable[Task], ended: Ended, *, jobs: int) -> None:
    """No simulator outlives the call, even if it is interrupted."""
    pool, processes = ThreadPoolExecutor(jobs), Processes()
    running: dict[Future[Outcome], Task] = {}

    def finish_until(most: int) -> None:
        while len(running) > most:
            for future in wait(running, return_when=FIRST_COMPLETED).done:
                ended(running.pop(future), future.result())

    try:
        for task in tasks:
            running[pool.submit(run_point, task, processes)] = task
            finish_until(2 * jobs)
        finish_until(0)
    finally:
        pool.shutdown(wait=False, cancel_futures=True)
        processes.stop()
        pool.shutdown()


def _verified(data: Json) -> Json:
    """A user's program or script is its own judge."""
    if data["verified"] or runs_own_program(data) or follows_script(data):
        return data
    return data | {"status": "unverified", "message": "the run's outputs were not checked"}


def _tail(log: IO[bytes]) -> str:
    log.seek(max(0, log.seek(0, os.SEEK_END) - _LOG_TAIL_BYTES))
    return log.read().decode(errors="replace")
