"""The files, include folders and defines that make up a design."""

import os
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from pqvp.base.errors import InputError, Place, did_you_mean, shown
from pqvp.base.units import format_size
from pqvp.inputs.literals import IDENTIFIER

MAX_SOURCE_BYTES = 64 << 20


@dataclass
class Sources:
    """Paths are absolute. What is named twice keeps its first place in the order."""

    files: dict[Path, None] = field(default_factory=dict)
    libraries: dict[Path, None] = field(default_factory=dict)
    """Files whose modules count only where no other file has one of that name."""
    library_suffixes: list[str] = field(default_factory=list)
    include_dirs: dict[Path, None] = field(default_factory=dict)
    defines: dict[str, str] = field(default_factory=dict)
    lists: list[Path] = field(default_factory=list)
    """The .f lists that were read."""
    vhdl_library: str = ""
    """That of the files which are added from now on, unless it is `work`."""
    vhdl_libraries: dict[Path, str] = field(default_factory=dict)

    def add_file(
        self, name: str, place: Place, folders: Sequence[Path], *, is_library: bool = False
    ) -> None:
        path = find(name, place, folders)
        if path.suffix.lower() == ".f":
            raise InputError(
                f"{shown(name)} is a list of files; give it as file_list, or in a list after -F",
                place,
            )
        if path.stat().st_size > MAX_SOURCE_BYTES:
            problem = f"passes the limit of {format_size(MAX_SOURCE_BYTES)} for a source file"
            raise InputError(f"{problem}; split it", Place(str(path)))
        if self.vhdl_library:
            self.vhdl_libraries[path] = self.vhdl_library
        if not is_library:
            self.files[path] = None
            self.libraries.pop(path, None)
        elif path not in self.files:
            self.libraries[path] = None

    def add_include_dir(self, name: str, place: Place, folders: Sequence[Path]) -> None:
        self.include_dirs[find(name, place, folders, kind="folder")] = None

    def define(self, name: str, text: str, place: Place) -> None:
        if not IDENTIFIER.fullmatch(name):
            raise InputError(
                f"{shown(name)} cannot name a define; use letters, digits and _", place
            )
        if not text.isprintable():
            raise InputError(f"the define {name} needs one line of printable text", place)
        self.defines[name] = text


def find(name: str, place: Place, folders: Sequence[Path], *, kind: str = "file") -> Path:
    """In the first of the folders that has it. A backslash, as from Windows, is a slash."""
    if not name.isprintable():
        raise InputError(f"{shown(name)} holds a character that is not printable", place)
    # Unlike Path's methods, these raise for no name, however odd.
    exists = os.path.isfile if kind == "file" else os.path.isdir
    written = os.path.expanduser(name.replace("\\", "/"))  # noqa: PTH111
    candidates = [folder / written for folder in folders]
    for path in candidates:
        if exists(path):
            if not os.access(path, os.R_OK):
                raise InputError(f"{path} cannot be read; check its permissions", place)
            # A link to a file keeps its own name, whose suffix tells the language.
            return path.parent.resolve() / path.name if kind == "file" else path.resolve()
    raise InputError(f"there is no {kind} {candidates[0]}{_advice(candidates[0], kind)}", place)


def _advice(path: Path, kind: str) -> str:
    if os.path.exists(path):  # noqa: PTH110
        return f"; it exists, but is not a {kind}"
    if "*" in path.name:
        return "; wildcards are not expanded, since the order of files matters: name each one"
    try:
        neighbours = [each.name for each in path.parent.iterdir()]
    except OSError:
        neighbours = []
    return did_you_mean(path.name, neighbours) or "; paths start at the file that gives them"
