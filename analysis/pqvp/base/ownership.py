"""Replaces and deletes files, and only those that pqvp wrote.

The proof is the digest of what pqvp last wrote under a name, so a file that has been edited since
is the user's. A record that is lost or cannot be written costs a kept copy, never a file.
"""

import fcntl
import filecmp
import hashlib
import itertools
import json
import os
import re
import shutil
import warnings
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, nullcontext, suppress
from pathlib import Path
from typing import IO

from pqvp.base import locations

RECORD = ".pqvp-files"

tell: Callable[[str], None] = warnings.warn
"""Says where a user's file has gone. The command prints it instead."""

_HEADER = b"The SHA-256 of each file that pqvp wrote. It replaces or deletes no other.\n"
_DELETED = "-" * 64
_LONG_RECORD_BYTES = 1 << 14


def owns(path: Path) -> bool:
    recorded = _recorded(path)
    return bool(recorded) and digest_of(path) in recorded


def is_recorded(path: Path) -> bool:
    return bool(_recorded(path))


def was_kept(path: Path) -> bool:
    """Whether it has the name of a file that had to make way."""
    return re.search(r"\.edited-\d+$", path.stem) is not None


def adopt(path: Path) -> None:
    """Records a file that the caller knows to be pqvp's."""
    if digest := digest_of(path):
        with _locked(_records(path)) as record:
            _note(record, path, digest)


def replace(path: Path, new: Path, digest: str, *, lone: bool = False) -> None:
    """Renames `new`. A user's file or link in its way is kept under another name.

    A lone file is recorded in the cache, and not in its folder.
    """
    kept = None
    try:
        with _locked(itertools.islice(_records(path), int(lone), None)) as record:
            if is_new := not os.path.lexists(path):
                new.replace(path)
            else:
                if path.exists() and not (owns(path) or _loses_nothing(path, new)):
                    kept = _move_aside(path)
                shutil.move(new, behind_links(path))  # A link may have led to another disk.
            _note(record, path, digest, is_new=is_new)
    finally:
        if kept:
            tell(f"pqvp did not write {path}, or it was changed since; it is kept as {kept}")


def remove(path: Path) -> None:
    """A user's file stays, and so does a link."""
    if is_recorded(path) and not path.is_symlink():
        with _locked(_records(path)) as record:
            if owns(path):
                path.unlink()
                _note(record, path, _DELETED)


def digest_of(path: Path) -> str | None:
    """None unless it is a plain file that can be read."""
    with suppress(OSError):
        if path.is_file():
            with path.open("rb") as file:
                return hashlib.file_digest(file, "sha256").hexdigest()
    return None


def behind_links(path: Path) -> Path:
    """The name to rename to, so that a link survives."""
    return Path(os.path.realpath(path)) if path.is_symlink() else path


def json_bytes(data: object) -> bytes:
    """As pqvp lays out every JSON file."""
    return (json.dumps(data, indent=2) + "\n").encode()


def _records(path: Path) -> Iterator[Path]:
    """The two that a folder may have: one in it, and one in the cache."""
    yield path.with_name(RECORD)
    key = hashlib.sha256(os.fsencode(os.path.realpath(path.parent))).hexdigest()[:32]
    with suppress(RuntimeError):  # There is no home folder.
        yield locations.plugin_cache() / "written" / key


def _recorded(path: Path) -> list[str]:
    digests = []
    for record in _records(path):
        with suppress(OSError):
            lines = record.read_bytes() if record.is_file() else b""
            if (start := _find(lines, path)) is not None:
                digests.append(lines[start : start + len(_DELETED)].decode(errors="replace"))
    return digests


def _locked(records: Iterable[Path]) -> AbstractContextManager[IO[bytes] | None]:
    """The first that can be written, with other commands kept out of it."""
    return next(filter(None, map(_open_record, records)), None) or nullcontext()


def _open_record(path: Path) -> IO[bytes] | None:
    """None if it cannot be written, or if a user's file has its name."""
    try:
        if path.name != RECORD:
            path.parent.mkdir(parents=True, exist_ok=True)
        flags = os.O_RDWR | os.O_CREAT | os.O_NOFOLLOW
        file = os.fdopen(os.open(path, flags, 0o666), "r+b", buffering=0)
    except OSError:
        return None
    with suppress(OSError):  # Some network file systems have no locks.
        fcntl.flock(file, fcntl.LOCK_EX)
    with suppress(OSError):
        head = os.pread(file.fileno(), len(_HEADER), 0)
        if head == _HEADER or (not head and file.write(_HEADER)):
            return file
    file.close()
    return None


def _note(record: IO[bytes] | None, path: Path, digest: str, *, is_new: bool = False) -> None:
    """A long record is not searched for a new file, so that a large sweep pays little."""
    if record is None:
        return
    with suppress(OSError):
        start = record.seek(0, os.SEEK_END)
        if not is_new or start < _LONG_RECORD_BYTES:
            start = _find(os.pread(record.fileno(), start, 0), path) or start
        os.pwrite(record.fileno(), digest.encode() + _end_of_line(path), start)


def _find(lines: bytes, path: Path) -> int | None:
    """Where the last line for the file starts."""
    start = lines.rfind(_end_of_line(path)) - len(_DELETED)
    return start if lines.startswith(_HEADER) and start >= len(_HEADER) else None


def _end_of_line(path: Path) -> bytes:
    return f" {json.dumps(path.name)}\n".encode()


def _move_aside(path: Path) -> Path:
    names = (path.with_name(f"{path.stem}.edited-{n}{path.suffix}") for n in itertools.count(1))
    return path.rename(next(name for name in names if not os.path.lexists(name)))


def _loses_nothing(old: Path, new: Path) -> bool:
    if not old.is_file() or not os.access(old, os.R_OK):
        return False
    if old.stat().st_size == 0 or filecmp.cmp(old, new, shallow=False):
        return True
    return not is_recorded(old) and _is_same_result(old, new)


def _is_same_result(old: Path, new: Path) -> bool:
    """Whether `old` is an untouched result of the same run, which differs in the host's times."""
    if old.stat().st_size > 2 * new.stat().st_size:
        return False
    text = old.read_bytes()
    try:
        before, after = json.loads(text), json.loads(new.read_bytes())
        is_whole = isinstance(before, dict) and ("provenance" in before or "fidelities" in before)
        return is_whole and text == json_bytes(before) and _is_within(before, after)
    except (ValueError, RecursionError):
        return False


def _is_within(old: object, new: object, keys: tuple[str, ...] = ()) -> bool:
    """A later version may have added keys and warnings."""
    if isinstance(old, dict) and isinstance(new, dict):
        return all(key in new and _is_within(old[key], new[key], (*keys, key)) for key in old)
    if keys[-1:] == ("warnings",) and isinstance(old, list) and isinstance(new, list):
        return all(each in new for each in old)
    may_differ = keys[:1] in (("host",), ("provenance",)) or keys[:3:2] == ("fidelities", "host")
    return may_differ or old == new
