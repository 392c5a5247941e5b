"""Results in the cache folder, which any number of processes may share."""

import contextlib
import fcntl
import json
from collections.abc import Iterator
from pathlib import Path

from pqvp.base import locations, outputs
from pqvp.base.catalogue import Json
from pqvp.base.errors import PqvpError


class CachedResults:
    """If the cache cannot be written, they last as long as this object."""

    def __init__(self) -> None:
        self.folder = locations.plugin_cache() / "runs"
        self._known: dict[str, Json] = {}

    def result(self, point: str) -> Json | None:
        if point not in self._known:
            with contextlib.suppress(OSError, ValueError):
                self._known[point] = json.loads((self.folder / f"{point}.json").read_bytes())
        return self._known.get(point)

    def write_result(self, point: str, data: Json) -> None:
        self._known[point] = data
        with contextlib.suppress(OSError, PqvpError):
            self.folder.mkdir(parents=True, exist_ok=True)
            outputs.write_whole(self.folder / f"{point}.json", json.dumps(data).encode())


@contextlib.contextmanager
def claimed(lock: Path) -> Iterator[None]:
    """Waits for whoever else is making the same entry. Without a lock, work is only done twice."""
    with contextlib.ExitStack() as stack:
        with contextlib.suppress(OSError):
            lock.parent.mkdir(parents=True, exist_ok=True)
            fcntl.flock(stack.enter_context(lock.open("a")), fcntl.LOCK_EX)
        yield
