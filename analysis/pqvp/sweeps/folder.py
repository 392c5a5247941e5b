"""The folder of a sweep, which may be killed at any moment."""

import fcntl
import json
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from pqvp import outputs
from pqvp.catalogue import Json
from pqvp.errors import InputError, Place

FORMAT = 1
KIND = "pqvp sweep"
SUMMARY = "sweep.json"
TABLE = "results.csv"
POINTS = "points"

_LOCK = ".pqvp-lock"
_DRAFTS = ".pqvp-*.tmp"


class Folder:
    def __init__(self, path: Path) -> None:
        self.path = path

    def summary(self) -> Json | None:
        """None unless a sweep made the folder."""
        data = _read(self.path / SUMMARY)
        if data is None or data.get("kind") != KIND:
            return None
        if data.get("format") != FORMAT:
            raise InputError(
                f"has format {data.get('format')}, but this pqvp reads only format {FORMAT}; "
                "use the pqvp that wrote it, or another folder",
                Place(str(self.path / SUMMARY)),
            )
        return data

    def result(self, point: str) -> Json | None:
        """None if it is missing or damaged."""
        data = _read(self.path / POINTS / f"{point}.json")
        return data if data and data.get("format") == FORMAT and "status" in data else None

    def write_summary(self, data: Json) -> None:
        outputs.write_json(self.path / SUMMARY, {"format": FORMAT, "kind": KIND} | data)

    def write_result(self, point: str, data: Json) -> None:
        outputs.write_json(self.path / POINTS / f"{point}.json", data)

    @contextmanager
    def writing_table(self) -> Iterator[IO[str]]:
        """The table appears whole or not at all."""
        draft = self.path / _DRAFTS.replace("*", "table")
        try:
            with draft.open("w", encoding="utf-8", errors="replace", newline="") as file:
                yield file
                file.flush()
                os.fsync(file.fileno())
            draft.replace(self.path / TABLE)
        finally:
            draft.unlink(missing_ok=True)


@contextmanager
def claim(path: Path, place: Place) -> Iterator[Folder]:
    """Keeps other sweeps out. The last table goes, since it may be another study's."""
    folder = Folder(path)
    outputs.prepare_folder(path, place)
    others = (each.name for each in path.iterdir() if not each.name.startswith(".pqvp-"))
    if (other := next(others, None)) and folder.summary() is None:
        raise InputError(
            f"holds {other}, and is not a sweep's folder; name a new or empty one", place
        )
    with (path / _LOCK).open("a") as lock:
        try:
            # The system drops the lock when its process ends, however that happens.
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise InputError(
                "another sweep is writing here; wait for it, or name another folder", place
            ) from None
        folder.write_summary({"complete": False})
        (path / TABLE).unlink(missing_ok=True)
        (path / POINTS).mkdir(exist_ok=True)
        for draft in (*path.glob(_DRAFTS), *(path / POINTS).glob(_DRAFTS)):
            draft.unlink()
        yield folder


def _read(path: Path) -> Json | None:
    try:
        data = json.loads(path.read_bytes())
    except (OSError, ValueError):
        return None
    return data if isinstance(data, dict) else None
