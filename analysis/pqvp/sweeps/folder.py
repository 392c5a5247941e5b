"""The folder of a sweep, which may be killed at any moment."""

import fcntl
import filecmp
import hashlib
import io
import json
import tempfile
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from pqvp.base import outputs, ownership
from pqvp.base.catalogue import Json
from pqvp.base.errors import InputError, Place
from pqvp.base.ownership import digest_of, json_bytes
from pqvp.inputs.input_files import read_bytes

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
_TABLES = (TABLE, OWN_TABLE, _PREVIOUS_TABLE)
_LOCK = ".pqvp-lock"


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
        summary = {"format": FORMAT, "kind": KIND} | data
        outputs.write_in_folder(self.path / SUMMARY, json_bytes(summary))

    def write_result(self, point: str, data: Json) -> None:
        outputs.write_in_folder(self.path / POINTS / f"{point}.json", json_bytes(data))

    def write_table(self, write: Callable[[IO[str]], None]) -> str:
        """Gives the table's digest."""
        with (
            tempfile.TemporaryFile(dir=self.path) as file,
            io.TextIOWrapper(file, encoding="utf-8", errors="replace", newline="") as text,
        ):
            write(text)
            text.flush()
            outputs.write_in_folder(self.path / OWN_TABLE, file)
            return outputs.write_in_folder(self.path / TABLE, file)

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
def claim(path: Path, place: Place, inputs: Iterable[Path], texts: Json) -> Iterator[Folder]:
    """Keeps other sweeps out. `inputs` are listed only if a user's file is in the way.

    `texts` are the title and the description that the summary will have.
    """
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
        _adopt_unrecorded(folder, texts)
        files = [path / name for name in (SUMMARY, *_TABLES)]
        if theirs := [
            (each, place) for each in files if each.exists() and not ownership.owns(each)
        ]:
            outputs.check_files(theirs, inputs)
        outputs.remove_drafts(path)
        outputs.remove_drafts(path / POINTS)
        with _last_table_aside(folder):
            yield folder


def read_json(path: Path) -> object:
    """Raises a ValueError for what is not JSON."""
    data = read_bytes(path, "a stored result", MAX_JSON_BYTES, "move it away")
    try:
        return json.loads(data)
    except RecursionError:
        problem = "is nested too deeply for a result; move it away"
        raise InputError(problem, Place(str(path))) from None


def _adopt_unrecorded(folder: Folder, texts: Json) -> None:
    """A folder from before there were records has the table's digest in its summary."""
    summary = folder.summary()
    if summary is None or ownership.is_recorded(folder.path / SUMMARY):
        return
    digests = {name: digest_of(folder.path / name) for name in _TABLES}
    wanted = summary.get("table_sha256")
    if wanted is None and digests[OWN_TABLE] in (digests[TABLE], digests[_PREVIOUS_TABLE]):
        wanted = digests[OWN_TABLE]  # A killed sweep has no digest, but two equal tables.
    for name, digest in digests.items():
        if digest and digest == wanted:
            ownership.adopt(folder.path / name)
    has_no_notes = all(summary.get(key, text) == text for key, text in texts.items())
    if has_no_notes and (folder.path / SUMMARY).read_bytes() == json_bytes(summary):
        ownership.adopt(folder.path / SUMMARY)


@contextmanager
def _last_table_aside(folder: Folder) -> Iterator[None]:
    """It must not pass for the new study's, but it comes back if that study proves to be wrong.

    One that the user has changed stays until there is a new one.
    """
    table, previous = folder.path / TABLE, folder.path / _PREVIOUS_TABLE
    summary, moved = folder.summary(), False
    folder.write_summary({"complete": False})
    try:
        outputs.prepare_folder(previous.parent, Place(str(previous.parent)))
        moved = _move_if_ours(table, previous)
        yield
    except InputError:
        if moved:
            _move_if_ours(previous, table)
        if summary:
            folder.write_summary(summary)
        raise
    ownership.remove(previous)


def _move_if_ours(source: Path, target: Path) -> bool:
    if not ownership.owns(source):
        return False
    with source.open("rb") as file:
        outputs.write_in_folder(target, file)
    ownership.remove(source)
    return True


def _read(path: Path) -> Json | None:
    try:
        data = read_json(path) if path.exists() else None
    except (OSError, ValueError):
        return None
    return data if isinstance(data, dict) else None
