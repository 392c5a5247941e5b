"""What the Python targets share. As a program, it replays files: TARGET FILE..."""

import importlib
import sys
import tempfile
from pathlib import Path


def load(name):
    """A target has `seeds()`, and `run(data, folder)`, which says whether the reader took it."""
    return importlib.import_module(f"tests.fuzz.{name}")


def saved(file, data):
    file.unlink(missing_ok=True)  # Some file systems flush a file that is cut and written again.
    file.write_bytes(data)
    return file


def check_refusal(refusal, file):
    message = str(refusal)
    assert message.startswith(f"{file}:"), message
    assert message.isprintable(), message
    assert len(message) < 1000, message


if __name__ == "__main__":
    with tempfile.TemporaryDirectory(prefix="pqvp-") as scratch:
        for argument in sys.argv[2:]:
            load(sys.argv[1]).run(Path(argument).read_bytes(), Path(scratch))
