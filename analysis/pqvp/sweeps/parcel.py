"""A point with the files that it reads, as it travels to a worker and back."""

import hashlib
import os
import socket
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from pqvp import locations, outputs
from pqvp.batch import Processes
from pqvp.catalogue import Json
from pqvp.errors import InputError
from pqvp.sweeps.identity import Fingerprints
from pqvp.sweeps.running import Task, run_point

_installations: list[Fingerprints] = []
"""A worker's last look at its simulator."""


@dataclass(frozen=True)
class Parcel:
    task: Task
    simulator: str
    places: dict[str, str]
    """For each path in the configuration, its form without links or `..` among its folders."""
    files: dict[str, bytes]
    """By that form. A file that cannot be read is left out, for the simulator to miss."""


def pack(task: Task, simulator: str) -> Parcel:
    documents = task.config.data.get("documents", {}).values()
    folders = [Path(name) for each in documents for name in each.get("include_dirs", ())]
    places = {str(path): str(path.parent.resolve() / path.name) for path in task.inputs + folders}
    files = {
        places[str(path)]: path.read_bytes()
        for path in task.inputs
        if os.access(path, os.R_OK) and path.is_file()
    }
    return Parcel(task, simulator, places, files)


def run_parcel(parcel: Parcel) -> Json:
    """On a worker. The result names the client's files, not the copies."""
    _check_simulator(parcel.simulator)
    root = str(_unpack(parcel.files))
    there = {name: root + place for name, place in parcel.places.items()}
    here = {copy: name for name, copy in there.items()}
    config = parcel.task.config
    data = _respelt(config.data, lambda text: there.get(text, text))
    result = run_point(replace(parcel.task, config=replace(config, data=data)), Processes())
    _check_simulator(parcel.simulator)
    return dict(_respelt(result, lambda text: here.get(text) or text.replace(root, "")))


def _check_simulator(wanted: str) -> None:
    if not _installations or _installations[0].changed_file():
        _installations[:] = [Fingerprints()]
    if _installations[0].simulator != wanted:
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
        if not copy.is_file():
            copy.parent.mkdir(parents=True, exist_ok=True)
            outputs.write_whole(copy, content)
    return root


def _respelt(data: Any, change: Callable[[str], str]) -> Any:
    if isinstance(data, dict):
        return {change(key): _respelt(value, change) for key, value in data.items()}
    if isinstance(data, list):
        return [_respelt(item, change) for item in data]
    return change(data) if isinstance(data, str) else data
