"""Atheris's way in. It takes libFuzzer's arguments, and the seeds go to PQVP_FUZZ_CORPUS."""

import os
import sys
from pathlib import Path

import atheris

with atheris.instrument_imports(include=["pqvp"]):
    import vectors

corpus = Path(os.environ["PQVP_FUZZ_CORPUS"])
for number, seed in enumerate(vectors.seeds()):
    (corpus / f"seed-{number}").write_bytes(seed)
atheris.Setup(sys.argv, lambda data: vectors.run(data, corpus.parent))
atheris.Fuzz()
