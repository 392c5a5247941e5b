"""Netlists kept on disk, which any number of processes may share."""

import contextlib
import gzip
import json
import zlib
from pathlib import Path

from pqvp.base import locations, outputs
from pqvp.base.errors import InputError, PqvpError
from pqvp.running import cache
from pqvp.silicon.netlist import Netlist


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


def claimed(key: str) -> contextlib.AbstractContextManager[None]:
    """Waits for any other process that is making this entry. A killed one loses its claim."""
    lock = _entry(key).with_name(f"{key}.lock")
    try:
        lock.parent.mkdir(parents=True, exist_ok=True)
        lock.touch()
    except OSError as error:
        raise InputError(
            f"the cache, {lock.parent}, cannot be written ({error.strerror}); "
            "set PQVP_CACHE to a folder that you can write"
        ) from None
    return cache.claimed(lock)


def _entry(key: str) -> Path:
    return locations.plugin_cache() / "synthesis" / f"{key}.json.gz"
