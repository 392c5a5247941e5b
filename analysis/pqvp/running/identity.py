"""Names a point by everything that its result depends on."""

import hashlib
import json
import os
from pathlib import Path

from pqvp.base import locations
from pqvp.base.errors import InputError, Place, PqvpError
from pqvp.base.ownership import digest_of
from pqvp.inputs.config import Config
from pqvp.running.reads import Stamp, stamp_of

MAX_INPUT_BYTES = 256 << 20

_NAME_DIGITS = 24


class Fingerprints:
    """Digests of the simulator's and the points' files, each read once."""

    def __init__(self) -> None:
        self._seen: dict[Path, tuple[Stamp, str]] = {}
        self.program = locations.simulator()
        parts = {name: self.of_file(path) for name, path in _installed_files().items()}
        self.simulator = digest(parts)
        """Of the program, the firmware that it ships and the RTL, wherever they are installed."""

    def of_point(self, config: Config, inputs: list[Path]) -> str:
        contents = {str(path): self.of_file(path) for path in inputs}
        # The order of the devices is lost when keys are sorted.
        return digest([self.simulator, config.data, list(config.models), contents])

    def with_sought(self, point: str, names: list[str]) -> str:
        """The name of a point whose RTL sought these files too."""
        if not names:
            return point
        return digest([point, {name: self.of_file(Path(name)) for name in names}])

    def check_seen_as(self, path: Path, stamp: Stamp) -> None:
        """The file that has its digest here must be the one that a run read."""
        self.of_file(path)
        if self._seen[path][0] != stamp:
            raise _changed(path)

    def of_file(self, path: Path) -> str:
        if path not in self._seen:
            self._seen[path] = (stamp_of(path), digest_of(path) or "")
        return self._seen[path][1]

    def changed_file(self) -> Path | None:
        return next(
            (path for path, (stamp, _) in self._seen.items() if stamp_of(path) != stamp), None
        )

    def check_unchanged(self) -> None:
        """A result would otherwise be stored under the name of what did not make it."""
        if path := self.changed_file():
            raise _changed(path)


_latest: list[Fingerprints] = []


def installation() -> str:
    """The digest of the simulator as it is now. It is read again only once it has changed."""
    if not _latest or _latest[0].program != locations.simulator() or _latest[0].changed_file():
        _latest[:] = [Fingerprints()]
    return _latest[0].simulator


def _changed(path: Path) -> PqvpError:
    return PqvpError(
        f"{path} changed during the sweep; run the sweep again, or, if your RTL writes to it, "
        'open it there with "w" or "a"'
    )


def check_input(path: Path) -> None:
    """A point's file is read to name the point, to send it to a worker, and to run it."""
    # Unlike Path's methods, this raises for no name, however odd.
    if not os.path.exists(path):  # noqa: PTH110
        return
    if not path.is_file():
        what = "a folder" if path.is_dir() else "a pipe or a device"
        problem = f"is {what}, but a sweep needs a file that it can read many times; name one"
        raise InputError(problem, Place(str(path)))
    if path.stat().st_size > MAX_INPUT_BYTES:
        problem = f"passes the limit of {MAX_INPUT_BYTES >> 20} MiB for a point's file"
        raise InputError(f"{problem}; give a smaller one", Place(str(path)))


def installed_folders() -> dict[str, Path]:
    """Where pqvp-sim looks for the files that ship with it."""
    shared = locations.simulator().resolve().parent.parent / "share/pqvp"
    return {
        "firmware": shared / "firmware",
        "rtl": Path(os.environ.get("PQVP_RTL_DIR") or shared / "rtl"),
    }


def _installed_files() -> dict[str, Path]:
    files = {"pqvp-sim": locations.simulator()}
    for name, folder in installed_folders().items():
        found = (path for path in folder.rglob("*") if path.is_file())
        files |= {f"{name}/{path.relative_to(folder)}": path for path in found}
    return files


def digest(data: object) -> str:
    return hashlib.sha256(json.dumps(data, sort_keys=True).encode()).hexdigest()[:_NAME_DIGITS]
