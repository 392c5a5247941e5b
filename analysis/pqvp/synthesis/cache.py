"""Netlists kept on disk, which any number of processes may share."""

import contextlib
import fcntl
import gzip
import json
import zlib
from collections.abc import Iterator
from pathlib import Path

from pqvp import locations, outputs
from pqvp.errors import InputError, PqvpError
from pqvp.synthesis.netlist import Netlist


def load(key: str) -> Netlist | None:
    """A damaged entry counts as none."""
    try:
        return Netlist(**json.loads(gzip.decompress(_entry(key).read_bytes())))
    except (OSError, EOFError, zlib.error, ValueError, TypeError):
        return None


def store(key: str, netlist: Netlist) -> None:
    outputs.write_whole(_entry(key), gzip.compress(json.dumps(vars(netlist)).encode(), 1))


def load_banner(key: str) -> str | None:
    """What a Yosys that can read our RTL has called itself."""
    try:
        return str(json.loads(_entry(key).with_suffix("").read_bytes())["banner"])
    except (OSError, ValueError, TypeError, KeyError):
        return None


def store_banner(key: str, banner: str) -> None:
    with contextlib.suppress(OSError, PqvpError):
        _entry(key).parent.mkdir(parents=True, exist_ok=True)
        outputs.write_whole(_entry(key).with_suffix(""), json.dumps({"banner": banner}).encode())


@contextlib.contextmanager
def claimed(key: str) -> Iterator[None]:
    """Waits for any other process that is making this entry. A killed one loses its claim."""
    path = _entry(key).with_name(f"{key}.lock")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        lock = path.open("a")
    except OSError as error:
        raise InputError(
            f"the cache, {path.parent}, cannot be written ({error.strerror}); "
            "set PQVP_CACHE to a folder that you can write"
        ) from None
    with lock:
        # Where the file system has no locks, work is only done twice.
        with contextlib.suppress(OSError):
            fcntl.flock(lock, fcntl.LOCK_EX)
        yield


def _entry(key: str) -> Path:
    return locations.plugin_cache() / "synthesis" / f"{key}.json.gz"
