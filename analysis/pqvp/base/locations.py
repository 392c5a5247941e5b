"""Where the simulator, the presets, the studies, the firmware kit and the plug-in cache are."""

import functools
import os
import re
import subprocess
from pathlib import Path

from pqvp.base.errors import InputError, shown, way_out

_PACKAGE = Path(__file__).resolve().parent.parent
_CHECKOUT = _PACKAGE.parent.parent
# An installed package carries its own files, and takes none from a checkout that it sits in.
_INSTALLED = _PACKAGE.parent.name != "analysis" or not (_CHECKOUT / "CMakeLists.txt").is_file()

_DEBIAN_PACKAGES = {"libsystemc": "libsystemc-dev", "libfmt": "libfmt-dev"}


def simulator() -> Path:
    if named := os.environ.get("PQVP_SIM"):
        if not _is_program(Path(named)):
            raise InputError(
                f"PQVP_SIM is {named}, which is not a program; point it at pqvp-sim, or unset it"
            )
        return Path(named).absolute()
    if _INSTALLED:
        return _packaged_simulator()
    if _is_program(built := _CHECKOUT / "build/bin/pqvp-sim"):
        return built
    raise InputError(
        "the simulator, pqvp-sim, is not built; run ./dev demo in the checkout, "
        "or point PQVP_SIM at a build of it"
    )


def presets() -> dict[str, Path]:
    folder = _PACKAGE / "share/pqvp/presets" if _INSTALLED else _CHECKOUT / "platforms/presets"
    return {path.stem: path for path in sorted(folder.glob("*.yaml"))}


def studies() -> dict[str, Path]:
    return {path.stem: path for path in sorted((_PACKAGE / "studies").glob("*.yaml"))}


def study(name: Path) -> Path:
    """The user's file if there is one, or else the shipped study of that name."""
    shipped = studies()
    # Unlike Path's methods, these raise for no name, however odd.
    if str(name) in shipped and not os.path.isfile(name):  # noqa: PTH113
        return shipped[str(name)]
    if str(name) == name.stem and not os.path.lexists(name):
        advice = way_out(str(name), shipped, "shipped studies")
        raise InputError(f"{shown(str(name))} is neither a shipped study nor a file{advice}")
    return name


def firmware_sources() -> Path:
    """The folder that holds the kit, the drivers and the C of the models, as a checkout does."""
    return _PACKAGE / "share/pqvp/kit" if _INSTALLED else _CHECKOUT


def generated_headers() -> Path:
    """The folder of the C headers that the build makes for firmware."""
    return simulator().parent.parent / "share/pqvp/coprocessor"


def plugin_cache() -> Path:
    """The folder in which pqvp-sim keeps the RTL that it has built."""
    if named := os.environ.get("PQVP_CACHE"):
        return Path(named)
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "pqvp"


def checkout_yosys() -> Path | None:
    """Where ./dev installs Yosys."""
    return None if _INSTALLED else _CHECKOUT / ".cache/yosys/bin/yosys"


def _is_program(path: Path) -> bool:
    return os.access(path, os.X_OK) and path.is_file()


@functools.cache
def _packaged_simulator() -> Path:
    """A wheel may have been built on another machine, so its libraries are checked."""
    program = _PACKAGE / "bin/pqvp-sim"
    if not _is_program(program):
        raise InputError(f"the simulator, {program}, is missing; install pqvp again")
    if missing := _missing_libraries(program):
        packages = [
            package
            for stem, package in _DEBIAN_PACKAGES.items()
            if any(name.startswith(stem) for name in missing)
        ]
        how = f" (on Debian or Ubuntu: sudo apt install {' '.join(packages)})" if packages else ""
        raise InputError(
            f"the simulator needs {' and '.join(missing)}, which this machine lacks; install that "
            f"version{how}, or build pqvp here with pip install PATH_TO_ITS_SOURCE"
        )
    return program


def _missing_libraries(program: Path) -> list[str]:
    """Asks the loader, as ldd does, but without the time that ldd's shell takes."""
    try:
        listing = subprocess.run(
            [program],
            env={**os.environ, "LD_TRACE_LOADED_OBJECTS": "1"},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            errors="replace",
            check=False,
        ).stdout
    except OSError:
        # Whoever starts the simulator reports that it cannot be started.
        return []
    return sorted(set(re.findall(r"(\S+) => not found", listing)))
