"""Starts the programs that pqvp needs, so that they end however pqvp does."""

import fcntl
import os
import signal
import subprocess
from collections.abc import Sequence
from pathlib import Path
from typing import Any, Self


class Lifeline:
    """A pipe to which nobody writes. When our end closes, the kernel kills whoever is tied to it.

    That takes no help from this process, so it also follows `kill -9`. The other end, `held`, must
    stay open in the child. rtl-bridge/plugin/lifeline.hpp does the same for the simulator's tools.
    """

    def __init__(self) -> None:
        self.held, self._ours = os.pipe()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        os.close(self._ours)
        os.close(self.held)

    def tie(self, owner: int) -> None:
        """`owner` is a process, or minus a process group."""
        fcntl.fcntl(self.held, fcntl.F_SETOWN, owner)
        fcntl.fcntl(self.held, fcntl.F_SETSIG, signal.SIGKILL)
        fcntl.fcntl(self.held, fcntl.F_SETFL, os.O_ASYNC)

    def address(self) -> str:
        """By which pqvp-sim finds it and ties itself, whatever has started it."""
        return f"{os.getpid()} {self.held} {os.fstat(self.held).st_ino}"


def run(command: Sequence[str | Path], **options: Any) -> subprocess.CompletedProcess[Any]:
    """As subprocess.run, with no input. A failure is left to the caller.

    Nothing that the program starts outlives the call.
    """
    with Lifeline() as lifeline:
        return subprocess.run(
            command,
            stdin=subprocess.DEVNULL,
            check=False,
            process_group=0,
            pass_fds=[lifeline.held],
            preexec_fn=lambda: lifeline.tie(-os.getpid()),
            **options,
        )
