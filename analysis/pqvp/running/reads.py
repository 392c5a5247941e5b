"""What a tool read: the state of each file, and the lists that earlier runs have left.

Only a tool knows which files it reads, so finding its product takes two steps. A key made of
everything else leads to the lists of earlier runs. That key and the present contents of a list's
files name the product. A list also holds the places in which the tool sought a file in vain, so a
new file that hides another changes the name too. A list that is stale or lost only costs a run.
"""

import contextlib
import json
import stat
from pathlib import Path

from pqvp.base import locations, outputs
from pqvp.base.errors import PqvpError

Stamp = tuple[int, ...] | None
"""A file's inode, size and time, which tell it from its earlier selves. None if it is missing."""

_MOST_LISTS = 16


def stamp_of(path: Path) -> Stamp:
    """A folder counts as missing, as it does for a tool that seeks a file."""
    try:
        status = path.stat()
    except OSError:
        return None
    is_folder = stat.S_ISDIR(status.st_mode)
    return None if is_folder else (status.st_ino, status.st_size, status.st_mtime_ns)


def earlier(key: str) -> list[list[str]]:
    """The latest first."""
    try:
        return [list(map(str, names)) for names in json.loads(_entry(key).read_bytes())]
    except (OSError, ValueError, TypeError):
        return []


def remember(key: str, names: list[str]) -> None:
    known = earlier(key)
    if not names or names in known:
        return
    with contextlib.suppress(OSError, PqvpError):
        _entry(key).parent.mkdir(parents=True, exist_ok=True)
        outputs.write_whole(_entry(key), json.dumps([names, *known][:_MOST_LISTS]).encode())


def _entry(key: str) -> Path:
    return locations.plugin_cache() / "reads" / f"{key}.json"
