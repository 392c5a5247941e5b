"""Makes the projects of `pqvp new` from the templates in this package."""

import os
from pathlib import Path

from pqvp.base import locations, outputs
from pqvp.base.errors import InputError, Place

_TEMPLATES = Path(__file__).resolve().parent.parent / "templates"
_EXAMPLES = Path("platforms/firmware/examples")
# What a firmware project holds a copy of. cmake/Install.cmake installs the same.
_FIRMWARE_FOLDERS = ("models", "platforms/firmware/drivers", "platforms/firmware/kit", _EXAMPLES)
_FIRMWARE_SUFFIXES = {".c", ".h", ".S", ".ld", ".cmake"}


def make_project(kind: str, folder: Path) -> list[Path]:
    template = _TEMPLATES / kind
    sources = {path.relative_to(template): path for path in template.rglob("*") if path.is_file()}
    if kind == "firmware":
        sources |= _firmware_sources()
    return write_project({name: path.read_bytes() for name, path in sources.items()}, folder)


def write_project(files: dict[Path, bytes], folder: Path) -> list[Path]:
    """Gives the files written. If any is in the way, none is written."""
    names = sorted(files)
    place = Place(str(folder))
    outputs.prepare_folder(folder, place)
    for name in names:
        blocked_folders = (
            each
            for each in name.parents
            if not os.path.isdir(folder / each)  # noqa: PTH112
        )
        for taken in (name, *blocked_folders):
            if os.path.lexists(folder / taken):
                raise InputError(
                    f"already holds {taken}, which would be overwritten; name a new folder", place
                )
    for name in names:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        with (folder / name).open("xb") as file:
            file.write(files[name])
    return names


def _firmware_sources() -> dict[Path, Path]:
    """By their names in the project. The kit keeps the paths that its #include lines spell."""
    root = locations.firmware_sources()
    sources = {}
    for folder in _FIRMWARE_FOLDERS:
        if not (root / folder).is_dir():
            raise InputError(f"the firmware kit lacks {root / folder}; install pqvp again")
        home = Path("src") if folder == _EXAMPLES else Path("pqvp", folder)
        for path in (root / folder).rglob("*"):
            if path.suffix in _FIRMWARE_SUFFIXES and not path.name.endswith("_avx2.c"):
                sources[home / path.relative_to(root / folder)] = path
    for path in locations.generated_headers().glob("*.h"):
        sources[Path("pqvp/platforms/firmware/drivers", path.name)] = path
    return sources
