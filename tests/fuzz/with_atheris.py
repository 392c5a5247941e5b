"""Runs PQVP_FUZZ_TARGET with libFuzzer's arguments. The seeds go to PQVP_FUZZ_CORPUS."""

import os
import sys
from pathlib import Path

import atheris
from tests.fuzz.target import load

# An editable install has its own loader, through which Atheris sees no coverage.
sys.meta_path[:] = [each for each in sys.meta_path if "editable" not in each.__module__]
with atheris.instrument_imports(include=["pqvp"]):
    target = load(os.environ["PQVP_FUZZ_TARGET"])

corpus = Path(os.environ["PQVP_FUZZ_CORPUS"])
for number, seed in enumerate(target.seeds()):
    (corpus / f"seed-{number}").write_bytes(seed)
atheris.Setup(sys.argv, lambda data: target.run(data, corpus.parent))
atheris.Fuzz()
