"""Finds Yosys and runs it."""

import functools
import json
import os
import re
import shutil
import signal
import subprocess
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from pqvp import locations
from pqvp.catalogue import Json
from pqvp.errors import InputError, PqvpError
from pqvp.synthesis.designs import Unit

HOW_TO_GET = (
    "install conda-forge's with `micromamba create -p DIR -c conda-forge yosys` "
    "and set PQVP_YOSYS to DIR/bin/yosys, or in a checkout run ./dev yosys"
)
_PATIENCE_SECONDS = 30
_MOST_LINES = 30


class SynthesisError(PqvpError):
    """The RTL cannot be made into hardware."""

    status = "unsynthesizable"


@dataclass(frozen=True)
class Yosys:
    program: Path
    banner: str
    """Names the build."""

    @property
    def version(self) -> str:
        return self.banner.split()[1]


def find() -> Yosys:
    if named := os.environ.get("PQVP_YOSYS"):
        if not (program := shutil.which(named)):
            raise InputError(
                f"PQVP_YOSYS is {named}, which is not a program; point it at yosys, or unset it"
            )
    elif not (program := shutil.which(locations.checkout_yosys() or "") or shutil.which("yosys")):
        raise InputError(f"synthesis needs Yosys, which is not installed; {HOW_TO_GET}")
    return _probe(Path(program).absolute())


def available() -> bool:
    """Whether there is a Yosys that can read our RTL."""
    try:
        find()
    except InputError:
        return False
    return True


@functools.cache
def _probe(program: Path) -> Yosys:
    try:
        printed = subprocess.run(
            [program, "-p", "help read_slang"],
            stdin=subprocess.DEVNULL,
            capture_output=True,
            errors="replace",
            timeout=_PATIENCE_SECONDS,
            check=False,
        ).stdout
    except (OSError, subprocess.TimeoutExpired):
        printed = ""
    banner = re.search(r"Yosys \d.*", printed)
    if not banner:
        raise InputError(f"{program} does not run as Yosys; {HOW_TO_GET}")
    yosys = Yosys(program, banner[0])
    if "--top" not in printed:
        raise InputError(
            f"{program} is Yosys {yosys.version} without read_slang, "
            f"and cannot read SystemVerilog; {HOW_TO_GET}"
        )
    return yosys


def run(yosys: Yosys, unit: Unit, script: Sequence[str]) -> Json:
    """Runs a script that reads design.f and writes design.json, and gives the top module."""
    with tempfile.TemporaryDirectory(prefix="pqvp-") as scratch:
        folder = Path(scratch)
        (folder / "design.f").write_bytes(os.fsencode(_command_file(unit)))
        (folder / "box.sv").write_text(unit.black_box)
        (folder / "script.ys").write_text("\n".join(script))
        status = _call([str(yosys.program), "-q", "-l", "log", "script.ys"], folder)
        if status < 0:
            raise PqvpError(
                f"Yosys was killed ({signal.strsignal(-status)}) while it worked on {unit.top}"
            )
        if status != 0:
            raise SynthesisError(f"{unit.top} cannot be synthesized:\n{_complaints(folder)}")
        return dict(json.loads((folder / "design.json").read_bytes())["modules"][unit.top])


def _command_file(unit: Unit) -> str:
    words = [
        *("--top", unit.top),
        *(word for folder in unit.search_path for word in ("-I", str(folder))),
        *(word for pair in unit.parameters.items() for word in ("-G", "=".join(pair))),
        *(word for pair in unit.defines.items() for word in ("-D", "=".join(pair))),
        *map(str, unit.files),
        *(["box.sv"] if unit.black_box else []),
    ]
    return "".join(re.sub(r"([^\w/.=-])", r"\\\1", word) + "\n" for word in words)


def _call(command: list[str], folder: Path) -> int:
    with (folder / "printed").open("wb") as printed:
        return subprocess.run(
            command,
            cwd=folder,
            # ABC's files go here too, and it cannot take a space in their path.
            env={**os.environ, "TMPDIR": "."},
            stdin=subprocess.DEVNULL,
            stdout=printed,
            stderr=printed,
            check=False,
        ).returncode


def _complaints(folder: Path) -> str:
    lines = (folder / "printed").read_text(errors="replace").splitlines()
    return "\n".join(lines[-_MOST_LINES:])
