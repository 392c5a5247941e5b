"""The folder of a sweep, which may be killed at any moment."""

import fcntl
import filecmp
import hashlib
import itertools
import json
import os
import shutil
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from pqvp import outputs
from pqvp.catalogue import Json
from pqvp.errors import InputError, Place
from pqvp.input_files import read_bytes

FORMAT = 1
KIND = "pqvp sweep"
SUMMARY = "sweep.json"
TABLE = "results.csv"
POINTS = "points"
OWN_TABLE = f"{POINTS}/table.csv"
"""The copy that pqvp reads, since a spreadsheet that saves TABLE rounds and respells its cells."""
MAX_JSON_BYTES = 256 << 20
MAX_TABLE_BYTES = 1 << 30

_PREVIOUS_TABLE = f"{POINTS}/previous.csv"
_LOCK = ".pqvp-lock"
_DRAFTS = ".pqvp-*.tmp"


class Folder:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.edited_table: Path | None = None
        """Where `claim` has put a table that the user had changed."""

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

    def write_table(self, write: Callable[[IO[str]], None]) -> str:
        """Gives the table's digest."""
        own = self.path / OWN_TABLE
        with _whole(own) as file:
            write(file)
        with own.open(encoding="utf-8", newline="") as source, _whole(self.path / TABLE) as file:
            shutil.copyfileobj(source, file)
        with own.open("rb") as written:
            return hashlib.file_digest(written, "sha256").hexdigest()

    def table(self, digest: str) -> bytes | None:
        """None if it is missing or damaged."""
        if not (own := self.path / OWN_TABLE).exists():
            return None
        data = read_bytes(own, "a sweep's table", MAX_TABLE_BYTES, "split the study")
        return data if hashlib.sha256(data).hexdigest() == digest else None

    def table_was_edited(self) -> bool:
        shown, own = self.path / TABLE, self.path / OWN_TABLE
        return shown.exists() and not (own.exists() and filecmp.cmp(shown, own, shallow=False))


@contextmanager
def claim(path: Path, place: Place) -> Iterator[Folder]:
    """Keeps other sweeps out."""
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
        for draft in (*path.glob(_DRAFTS), *(path / POINTS).glob(_DRAFTS)):
            draft.unlink()
        with _last_table_aside(folder):
            folder.write_summary({"complete": False})
            (path / POINTS).mkdir(exist_ok=True)
            yield folder


def read_json(path: Path) -> object:
    """Raises a ValueError for what is not JSON."""
    data = read_bytes(path, "a stored result", MAX_JSON_BYTES, "move it away")
    try:
        return json.loads(data)
    except RecursionError:
        problem = "is nested too deeply for a result; move it away"
        raise InputError(problem, Place(str(path))) from None


@contextmanager
def _last_table_aside(folder: Folder) -> Iterator[None]:
    """It must not pass for the new study's, but it comes back if that study proves to be wrong."""
    table, previous = folder.path / TABLE, folder.path / _PREVIOUS_TABLE
    summary, had_table = folder.summary(), table.exists()
    if folder.table_was_edited():
        names = (folder.path / f"results.edited-{number}.csv" for number in itertools.count(1))
        folder.edited_table = next(name for name in names if not name.exists())
    aside = folder.edited_table or previous
    if had_table:
        table.replace(aside)
    try:
        yield
    except InputError:
        if had_table:
            aside.replace(table)
        if summary:
            folder.write_summary(summary)
        raise
    previous.unlink(missing_ok=True)


@contextmanager
def _whole(path: Path) -> Iterator[IO[str]]:
    """The file appears whole or not at all."""
    draft = path.with_name(_DRAFTS.replace("*", "table"))
    try:
        with draft.open("w", encoding="utf-8", errors="replace", newline="") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def _read(path: Path) -> Json | None:
    try:
        data = read_json(path) if path.exists() else None
    except (OSError, ValueError):
        return None
    return data if isinstance(data, dict) else None
