"""What simulations that run side by side share."""

import os
import subprocess
import threading

from pqvp.running import simulator

# An RTL build compiles on every core. A second only fills the time in which Verilator uses one.
MOST_RTL_BUILDS = 2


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


def usable_cores() -> int:
    return len(os.sched_getaffinity(0))
