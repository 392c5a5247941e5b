"""Runs `verilator --lint-only -Wall` on every design's sample configurations."""

import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

from tools.samples import Sample, designs, samples


def lint(sample: Sample) -> bool:
    design = sample.core
    command = [
        *("verilator", "--lint-only", "-Wall", "--top-module", design["top"]),
        *(f"-G{name}={value}" for name, value in design["parameters"].items()),
        *(f"-D{name}={value}" for name, value in design["defines"].items()),
        *design["files"],
    ]
    clean = subprocess.run(command, check=False).returncode == 0
    print(f"{sample}: {'clean' if clean else 'FAILED'}", flush=True)
    return clean


def main() -> int:
    chosen = {str(each): each for each in samples("tested") + samples("corners")}.values()
    with ThreadPoolExecutor(2) as pool:
        clean = list(pool.map(lint, chosen))
    unlinted = set(designs()) - {each.type for each in chosen}
    for name in sorted(unlinted):
        print(f"{name} has RTL, so its Registration needs samples", file=sys.stderr)
    return 0 if all(clean) and not unlinted else 1


if __name__ == "__main__":
    sys.exit(main())
