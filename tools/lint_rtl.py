"""Runs `verilator --lint-only -Wall` on every design's sample configurations."""

import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from pqvp.base.catalogue import Json
from tools.samples import designs, samples

_RTL = Path("rtl-bridge/rtl")
# It is no design, and so has no samples.
_STREAM_ADAPTER: Json = {
    "top": "pqvp_stream_core",
    "files": [_RTL / "shell/pqvp_core_pkg.sv", *sorted(_RTL.glob("stream/*.sv"))],
    "parameters": {"In0Bytes": 1, "In2Bytes": 8},
    "defines": {},
}


def lint(name: str, design: Json) -> bool:
    command = [
        *("verilator", "--lint-only", "-Wall", "--top-module", design["top"]),
        *(f"-G{name}={value}" for name, value in design["parameters"].items()),
        *(f"-D{name}={value}" for name, value in design["defines"].items()),
        *design["files"],
    ]
    clean = subprocess.run(command, check=False).returncode == 0
    print(f"{name}: {'clean' if clean else 'FAILED'}", flush=True)
    return clean


def main() -> int:
    chosen = {str(each): each for each in samples("tested") + samples("corners")}.values()
    with ThreadPoolExecutor(2) as pool:
        clean = list(pool.map(lambda each: lint(str(each), each.core), chosen))
    clean.append(lint("the adapter for AXI4-Streams", _STREAM_ADAPTER))
    unlinted = set(designs()) - {each.type for each in chosen}
    for name in sorted(unlinted):
        print(f"{name} has RTL, so its Registration needs samples", file=sys.stderr)
    return 0 if all(clean) and not unlinted else 1


if __name__ == "__main__":
    sys.exit(main())
