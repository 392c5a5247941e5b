"""Which files a run of Yosys in a scratch folder read.

Its own list leaves out all of slang's, so pqvp-sim watches it. rtl-bridge/plugin/embedded/watch.h
describes the log.
"""

import itertools
import os
import re
from collections.abc import Callable
from pathlib import Path

from pqvp.base import locations
from pqvp.base.errors import InputError
from pqvp.silicon.designs import Unit

END = "select -write pqvp-watch-end t:none"
"""The command after which what Yosys reads is its own."""

_LOG = "sought"
_PARSED = re.compile(r"^Parsing (?:design|library) file '(.*\.sv)'\.$", re.MULTILINE)


def begin(folder: Path) -> list[str | Path]:
    """Gives the words to put before Yosys's command line."""
    (folder / _LOG).touch()
    return [locations.simulator(), "watch", "yosys", folder / _LOG, Path.cwd()]


def sought(unit: Unit, folder: Path) -> dict[str, bool]:
    """The files beyond the listed ones that Yosys sought, and whether it found each."""
    records = os.fsdecode((folder / _LOG).read_bytes()).split("\0")[:-1]
    if not records:
        raise InputError(
            "cannot see which files Yosys reads; install one that is linked dynamically, "
            "as conda-forge's is"
        )
    given = _given(unit, folder)
    found = {
        record[1:]: record[0] == "+"
        for record in records
        if record[0] in "+-" and not given(Path(record[1:]))
    }
    for file in (Path(name) for name, is_there in found.items() if is_there):
        _refuse_hidden(unit, file)
    return _twins(unit, folder) | found


def _refuse_hidden(unit: Unit, file: Path) -> None:
    """Yosys looks beside the including file first, and Verilator in the include folders."""
    first = next(filter(Path.is_file, (each / file.name for each in unit.include_dirs)), file)
    if file.parent in unit.search_path and first.read_bytes() != file.read_bytes():
        raise InputError(
            f"{file} differs from {first}, which is the one that is simulated; "
            "rename one, or take its folder out of the include folders"
        )


def _given(unit: Unit, folder: Path) -> Callable[[Path], bool]:
    """Tells the listed files and those of the scratch folder."""
    listed, scratch = {*unit.files, *(file.resolve() for file in unit.files)}, folder.resolve()
    return lambda path: path in listed or path.is_relative_to(scratch)


def _twins(unit: Unit, folder: Path) -> dict[str, bool]:
    """For a module Yosys prefers NAME.sv and Verilator NAME.v, so the latter must be missing."""
    parsed = map(Path, _PARSED.findall(os.fsdecode((folder / "log").read_bytes())))
    modules = list(itertools.filterfalse(_given(unit, folder), parsed))
    for module in modules:
        if module.with_suffix(".v").is_file():
            raise InputError(
                f"{module} has {module.stem}.v beside it, which is the one that is simulated; "
                "remove one, or list the right one in the manifest"
            )
    return {str(module.with_suffix(".v")): False for module in modules}
