"""Reads a vector file of either format, which it tells by the content."""

import re
from pathlib import Path

from pqvp.base.errors import InputError, Place
from pqvp.inputs.input_files import read_text
from pqvp.kat import acvp_cases, rsp_cases
from pqvp.kat.acvp_file import read_vector_set, with_answers
from pqvp.kat.cases import MOST_BYTES, Suite
from pqvp.kat.dialect import Dialect

# No line of a .rsp file begins so, though a bracket alone may begin a heading.
_JSON = re.compile(r"^[ \t\[]*\{", re.MULTILINE)
_START = 1 << 16


def read_suite(path: Path, dialect: Dialect, expected: Path | None = None) -> Suite:
    """`expected` is the second file of ACVP's two."""
    text = _text(path)
    if _JSON.search(text, 0, _START) or (expected and not text.strip()):
        vectors = read_vector_set(path, text)
        if expected:
            vectors = with_answers(vectors, read_vector_set(expected, _text(expected)))
        return acvp_cases.suite_of(vectors, dialect)
    if expected:
        raise InputError(
            f"goes with ACVP's JSON, which {path} is not; leave it out", Place("--expected")
        )
    if dialect.workload != "kem":
        raise InputError(
            f"is not ACVP's JSON, which {dialect.scheme} needs; .rsp records are only for KEMs",
            Place(str(path)),
        )
    return rsp_cases.suite_of(path, text, dialect)


def _text(path: Path) -> str:
    # Only a comment can rightly hold anything but ASCII.
    return read_text(path, "a vector file", MOST_BYTES, "split it", errors="replace")
