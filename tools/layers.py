"""Holds the one-way dependencies: a folder includes or imports only the layers before its own."""

import re
import sys
from collections.abc import Iterator
from pathlib import Path

# Lowest first. Folders on one line do not use each other. The longest name that fits a file counts.
C_LAYERS = """
    models/crypto models/kernel
    models/interconnect
    models/memory models/peripherals models/cpu
    models/accelerators
    rtl-bridge/plugin
    rtl-bridge/protocols
    rtl-bridge/runner
    rtl-bridge
    platforms/firmware
    platforms/devices
    platforms/machine
    platforms/workloads
    platforms/sim
"""
PYTHON_LAYERS = """
    base
    inputs
    running
    published plots
    silicon
    technology
    comparison export
    kat reproduce
    sweeps
    explain
    report
    diff
    cli
    api
"""

_INCLUDE = re.compile(r'^#include "(.+)"', re.MULTILINE)
_IMPORT = re.compile(r"^ *(?:from|import) pqvp(\.[\w.]+)?(?: import \(?([\w, ]*))?", re.MULTILINE)


def uses(text: str) -> Iterator[tuple[int, str]]:
    """The line and the path of all that a file includes or imports."""
    for found in _INCLUDE.finditer(text):
        yield text.count("\n", 0, found.start()) + 1, found[1]
    for found in _IMPORT.finditer(text):
        for name in [found[1][1:]] if found[1] else re.findall(r"\w+", found[2] or ""):
            yield text.count("\n", 0, found.start()) + 1, f"analysis/pqvp/{name.replace('.', '/')}"


def faults(root: Path) -> Iterator[str]:
    ranks = {
        prefix + folder: rank
        for prefix, layers in (("", C_LAYERS), ("analysis/pqvp/", PYTHON_LAYERS))
        for rank, line in enumerate(layers.splitlines())
        for folder in line.split()
    }

    def layer(path: Path) -> str | None:
        return next((str(each) for each in (path, *path.parents) if str(each) in ranks), None)

    for top in ("models", "rtl-bridge", "platforms", "analysis/pqvp"):
        for file in sorted((root / top).rglob("*")):
            path = file.relative_to(root)
            is_source = file.suffix in (".c", ".cpp", ".h", ".hpp", ".py")
            if not is_source or "templates" in path.parts or path.match("pqvp/__*__.py"):
                continue
            own = layer(path.with_suffix(""))
            if own is None:
                yield f"{path}: its folder is in no layer; add it to tools/layers.py"
                continue
            for line, used in uses(file.read_text(encoding="utf-8")):
                other = layer(Path(used))
                if other not in (None, own) and ranks[str(other)] >= ranks[own]:
                    yield f"{path}:{line}: {own} may not use {other}; see docs/architecture.md"


if __name__ == "__main__":
    problems = list(faults(Path.cwd()))
    print(*problems, sep="\n", end="\n" if problems else "", file=sys.stderr)
    sys.exit(1 if problems else 0)
