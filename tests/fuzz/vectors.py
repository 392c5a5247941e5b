"""The fuzzing target for vector files. As a program, it replays the files that it is given."""

import sys
import tempfile
from pathlib import Path

from pqvp.base.errors import InputError
from pqvp.kat.cases import Dialect, cases_of
from pqvp.kat.vector_file import format_records, read_records
from pqvp.running import simulator

# With so few bytes, a fuzzer can keep a field's length right.
_SIZES = {"pk": 3, "sk": 4, "ct": 2, "ss": 1}
OUTPUTS = {"keygen": ("pk", "sk"), "encaps": ("ct", "ss"), "decaps": ("ss",)}


def _shrunk(scheme):
    fields = {name: scheme["fields"][name] | {"bytes": size} for name, size in _SIZES.items()}
    return Dialect.of(scheme | {"fields": fields})


_SCHEMES = simulator.describe().schemes
_DIALECTS = [_shrunk(_SCHEMES[name]) for name in ("saber", "mlkem512", "scloud128")]
_SEED_RECORDS = [
    (0, "seed pk sk ct ss"),
    (0, "sk ct ss"),
    (1, "d z ek dk m c k"),
    (1, "ek m c k"),
    (1, "dk c"),
    (2, "alpha z msg pk sk ct ss"),
]


def seeds():
    """Inputs that the reader takes."""
    for number, names in _SEED_RECORDS:
        lengths = _DIALECTS[number].lengths
        fields = "".join(f"{name} = {'aB' * lengths[name]}\n" for name in names.split())
        yield bytes([number]) + f"# title\n\ncount = 0\n{fields}\ncount = 1\n{fields}".encode()
    yield b"\0" + f"[A]\r\ncount = 0\r\nseed = {'0' * 90}\r\n000000\r\npk =\r\n".encode("utf-8-sig")


def run(data, folder):
    """Whether the reader took the input, whose first byte chooses the scheme.

    Any exception is a finding.
    """
    if not data:
        return False
    dialect = _DIALECTS[data[0] % len(_DIALECTS)]
    file = folder / "a.rsp"
    try:
        records = _read(file, data[1:], dialect)
        cases = cases_of(records, dialect)
    except InputError as refusal:
        message = str(refusal)
        assert message.startswith(f"{file}:"), message
        assert message.isprintable(), message
        assert len(message) < 1000, message
        return False
    for case in cases:
        _check_job(case.job, dialect)
        assert not set(case.ignored) & {case.names[name] for name in case.expected}
    values = _values(records)
    written = format_records("title", zip(records, values, strict=True))
    assert _values(_read(file, written, dialect)) == values
    return True


def _read(file, data, dialect):
    file.unlink(missing_ok=True)  # Some file systems flush a file that is cut and written again.
    file.write_bytes(data)
    return read_records(file, dialect.lengths)


def _values(records):
    return [{name: each.value for name, each in record.fields.items()} for record in records]


def _check_job(job, dialect):
    """The simulator would refuse any other, and name a file that the user never wrote."""
    operations = job["operations"]
    assert operations
    assert operations == [operation for operation in OUTPUTS if operation in operations]
    known = set(job)
    for operation in operations:
        assert {"keygen": set(), "encaps": {"pk"}, "decaps": {"sk", "ct"}}[operation] <= known
        known.update(OUTPUTS[operation])
    for name in {"seed", *_SIZES} & set(job):
        assert len(bytes.fromhex(job[name])) == dialect.lengths[name]
    if "seed" not in job:
        drawn = [name for each in operations for name in dialect.operations[each].draws]
        assert len(bytes.fromhex(job["random"])) == sum(dialect.lengths[name] for name in drawn)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory(prefix="pqvp-") as scratch:
        for argument in sys.argv[1:]:
            run(Path(argument).read_bytes(), Path(scratch))
