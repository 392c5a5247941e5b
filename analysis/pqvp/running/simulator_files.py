"""The files that pqvp-sim itself writes: a trace, and a workload's output."""

import shutil
import tempfile
from collections.abc import Iterable
from pathlib import Path
from typing import Self

from pqvp.base import outputs, ownership
from pqvp.base.errors import InputError, Place
from pqvp.inputs.config import Config
from pqvp.running.result import Result


def trace_files(folder: Path, devices: Iterable[str]) -> list[tuple[Path, Place]]:
    """The timeline, and the waves of these devices."""
    names = [*(f"{name}.fst" for name in devices), "timeline.pftrace"]
    return [(folder / name, Place(f"--trace {folder}")) for name in names]


class SimulatorFiles:
    """The simulator replaces whatever is in its way, so it is never given a user's file's name."""

    def __init__(self, config: Config, trace: Path | None, scratch: Path) -> None:
        self._config, self._output = config, scratch / "output.json"
        self.request = config.data | {"disabled": config.disabled}
        """The configuration to give to the simulator."""
        if config.outputs:
            workload = config.data["workload"] | {"output": str(self._output)}
            self.request |= {"workload": workload}
        self.trace = trace
        """The folder to give to it: if possible the user's, who may watch the trace grow."""
        self._traced: list[tuple[Path, Place]] = []
        self._drafts: Path | None = None
        if trace:
            devices = config.data["devices"]
            rtl = [name for name in config.accelerators if devices[name].get("fidelity") == "rtl"]
            self._traced = trace_files(trace, [*rtl, *config.blocks])
            if not all(_may_overwrite(path) for path, _ in self._traced):
                self.trace = self._drafts = Path(tempfile.mkdtemp(prefix=".pqvp-", dir=trace))

    def __enter__(self) -> Self:
        return self

    def __exit__(self, _type: object, error: BaseException | None, _traceback: object) -> None:
        """A run that was interrupted or killed still has its trace."""
        try:
            for path, _ in self._traced:
                if self._drafts is None:
                    ownership.adopt(path)
                elif (self._drafts / path.name).exists() and not isinstance(error, InputError):
                    with (self._drafts / path.name).open("rb") as file:
                        outputs.write_in_folder(path, file)
        finally:
            if self._drafts:
                shutil.rmtree(self._drafts)

    def accept(self, result: Result) -> None:
        """Writes the output, and gives it the user's name in the result."""
        if self._config.outputs and "config" in result.data:
            result.data["config"]["workload"]["output"] = self._config.data["workload"]["output"]
        if files := [*self._config.outputs.items(), *self._traced]:
            from pqvp.running import (
                files_read,  # It may need the simulator, which needs this module.
            )

            outputs.check_files(files, files_read.of_result(self._config, result))
        for path in self._config.outputs:
            if self._output.exists():
                with self._output.open("rb") as file:
                    outputs.write_file(path, file)


def _may_overwrite(path: Path) -> bool:
    """A second name for the file may be the user's way to keep it."""
    return not path.is_file() or (path.stat().st_nlink == 1 and ownership.owns(path))
