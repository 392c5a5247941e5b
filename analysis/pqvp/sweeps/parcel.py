"""A point with the files that it reads, as it travels to a worker and back.

Only a run tells which files a user's RTL reads, and the client may have no tool to run. So the
worker says which it sought, and the point goes out again if the client has one that stayed behind.
"""

import hashlib
import os
import socket
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from pqvp.base import locations, outputs
from pqvp.base.errors import InputError, Place
from pqvp.running.identity import check_input, installation
from pqvp.running.pool import Processes
from pqvp.running.reads import Stamp, stamp_of
from pqvp.running.tasks import Outcome, Task, run_point


@dataclass(frozen=True)
class Parcel:
    task: Task
    simulator: str
    places: dict[str, str]
    """For each path in the configuration, its form without links or `..` among its folders."""
    files: dict[str, bytes]
    """By absolute path. A file that cannot be read is left out, for the simulator to miss."""
    folder: str
    """The client's current folder."""


class Shipment:
    """A point on the client, with the files that it has been sent with."""

    def __init__(self, task: Task, simulator: str, likely: Iterable[str] = ()) -> None:
        """`likely` are the names of files that its RTL may seek."""
        self.task, self._simulator = task, simulator
        self._stamps: dict[str, Stamp] = {}
        self._add([*map(str, task.inputs), *likely])

    def pack(self) -> Parcel:
        documents = self.task.config.data.get("documents", {}).values()
        folders = [Path(name) for each in documents for name in each.get("include_dirs", ())]
        places = {
            str(path): str(path.parent.resolve() / path.name) for path in self.task.inputs + folders
        }
        files = {
            places.get(name) or str(Path(name).absolute()): Path(name).read_bytes()
            for name in self._stamps
            if os.access(name, os.R_OK) and Path(name).is_file()
        }
        return Parcel(self.task, self._simulator, places, files, str(Path.cwd()))

    def receive(self, outcome: Outcome) -> Outcome | None:
        """With the client's stamps. None if the run lacked a file, which the next parcel holds."""
        names = [name for name, _ in outcome.sought]
        if self._add(names):
            return None
        return Outcome(outcome.result, [(name, self._stamps.get(name)) for name in names])

    def _add(self, names: list[str]) -> bool:
        """Whether any is a file, and new."""
        count = len(self._stamps)
        for name in names:
            if name not in self._stamps and (stamp := stamp_of(Path(name))):
                check_input(Path(name))
                self._stamps[name] = stamp
        return len(self._stamps) > count


def run_parcel(parcel: Parcel) -> Outcome:
    """On a worker. The outcome names the client's files, not the copies."""
    _check_simulator(parcel.simulator)
    root = str(_unpack(parcel.files))
    there = {name: root + place for name, place in parcel.places.items()}
    here = {copy: name for name, copy in there.items()}
    config = parcel.task.config
    data = _respelt(config.data, lambda text: there.get(text, text))
    data["inputs"] = {"root": root, "folder": parcel.folder}
    outcome = run_point(replace(parcel.task, config=replace(config, data=data)), Processes())
    _check_simulator(parcel.simulator)
    return Outcome(
        _respelt(outcome.result, lambda text: here.get(text) or text.replace(root, "")),
        [(name.removeprefix(root), stamp) for name, stamp in outcome.sought],
    )


def _check_simulator(wanted: str) -> None:
    if installation() != wanted:
        raise InputError(
            f"the worker on {socket.gethostname()} has another simulator, firmware or RTL than "
            f"this machine ({locations.simulator()}); install one wheel of pqvp on all"
        )


def _unpack(files: dict[str, bytes]) -> Path:
    """The same files always land in the same place, so that a user's RTL is built only once."""
    digest = hashlib.sha256()
    for name, content in sorted(files.items()):
        digest.update(os.fsencode(name) + b"\0" + hashlib.sha256(content).digest())
    root = locations.plugin_cache().absolute() / "inputs" / digest.hexdigest()[:24]
    for name, content in files.items():
        copy = root / name.lstrip("/")
        if not Path(os.path.normpath(copy)).is_relative_to(os.path.normpath(root)):
            raise InputError("has more `..` than folders to leave; remove some", Place(name))
        copy.parent.mkdir(parents=True, exist_ok=True)
        # RTL may have written to it.
        if not copy.is_file() or copy.read_bytes() != content:
            outputs.write_whole(copy, content)
    return root


def _respelt(data: Any, change: Callable[[str], str]) -> Any:
    if isinstance(data, dict):
        return {change(key): _respelt(value, change) for key, value in data.items()}
    if isinstance(data, list):
        return [_respelt(item, change) for item in data]
    return change(data) if isinstance(data, str) else data
