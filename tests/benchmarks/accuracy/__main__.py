"""Measures LT and AT against RTL, and exits with 1 if a target is missed.

Without --seed, --count and --out it also rewrites the figures of docs/start/accuracy.md.
"""

import argparse
import sys
from pathlib import Path

from rich.console import Console
from rich.progress import Progress
from tests.benchmarks import page

from pqvp.base.catalogue import FIDELITIES

from . import plot, tables
from .draw import ROUND, configurations
from .judge import judge
from .measure import measure

SEED = 1
COUNT = 10 * ROUND
DOCS = page.ROOT / "docs"
OUT = page.ROOT / "out/accuracy"


def main(words: list[str]) -> int:
    parser = argparse.ArgumentParser(prog="./dev accuracy", description=__doc__)
    add = parser.add_argument
    add("--seed", type=int, default=SEED, help=f"of the configurations (default: {SEED})")
    add("--count", type=int, default=COUNT, help=f"of configurations (default: {COUNT})")
    add("--out", type=Path, default=OUT, help="folder for the results (default: out/accuracy)")
    arguments = parser.parse_args(words)
    seed, count, out = arguments.seed, arguments.count, arguments.out
    if count < ROUND:
        parser.error(f"--count must be {ROUND} or more, to put every design in every scenario")
    try:
        out.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        parser.error(f"--out {out}: {error.strerror}; name a folder that you can write to")

    with Progress(console=Console(stderr=True), transient=True) as progress:
        task = progress.add_task("Simulating", total=count * len(FIDELITIES))
        found = measure(configurations(seed, count), lambda: progress.advance(task))
    tables.write_csv(found, out / "accuracy.csv")
    verdicts = judge(found)
    parts = tables.parts(found, verdicts, seed)
    image = plot.render(found.rows, seed)
    (out / "accuracy.png").write_bytes(image)
    print(*parts.values(), f"Wrote accuracy.csv and accuracy.png to {out}", sep="\n\n")
    if (seed, count, out) == (SEED, COUNT, OUT):
        page.rewrite(DOCS / "start/accuracy.md", parts)
        (DOCS / "images/accuracy.png").write_bytes(image)
        print("Rewrote docs/start/accuracy.md")
    return 0 if all(verdict.met for verdict in verdicts) else 1


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
