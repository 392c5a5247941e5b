"""Starts the programs that pqvp needs."""

import subprocess
from collections.abc import Sequence
from pathlib import Path
from typing import Any


def run(command: Sequence[str | Path], **options: Any) -> subprocess.CompletedProcess[Any]:
    """As subprocess.run, with no input. A failure is left to the caller."""
    return subprocess.run(command, stdin=subprocess.DEVNULL, check=False, **options)
