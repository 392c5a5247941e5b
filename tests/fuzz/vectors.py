"""The fuzzing target for vector files."""

import json

from tests.fuzz.target import check_refusal, saved

from pqvp.base.errors import InputError
from pqvp.kat.dialect import Dialect
from pqvp.kat.rsp_cases import lengths_of
from pqvp.kat.suites import read_suite
from pqvp.running import simulator

# With so few bytes, a fuzzer can keep a field's length right.
_SIZES = {"pk": 3, "sk": 4, "ct": 2, "ss": 1, "mu": 2, "signature": 2}
_SCHEMES = simulator.describe().schemes


def _shrunk(name):
    fields = {
        field: each | {"bytes": _SIZES.get(field, each["bytes"])}
        for field, each in _SCHEMES[name]["fields"].items()
    }
    return Dialect.of(name, _SCHEMES[name] | {"fields": fields})


_DIALECTS = [_shrunk(name) for name in ("saber", "mlkem512", "scloud128", "mldsa44")]
_SEED_RECORDS = [
    (0, "seed pk sk ct ss"),
    (0, "sk ct ss"),
    (1, "d z ek dk m c k"),
    (1, "ek m c k"),
    (1, "dk c"),
    (1, "z d msg seed pk sk ct_n ss_n ct ss"),
    (2, "alpha z msg pk sk ct ss"),
]
_PREHASH = {"signatureInterface": "external", "preHash": "preHash", "hashAlg": "SHA2-256"}
_SEED_TESTS = [
    (1, "keyGen", {}, "d z ek dk"),
    (1, "encapDecap", {"function": "encapsulation"}, "ek dk m c k"),
    (1, "encapDecap", {"function": "decapsulation"}, "ek dk c k"),
    (1, "encapDecap", {"function": "encapsulationKeyCheck", "testPassed": True}, "ek dk"),
    (1, "encapDecap", {"function": "decapsulationKeyCheck", "dk": "00"}, ""),
    (3, "keyGen", {"seed": "aB" * 32}, "pk sk"),
    (3, "sigGen", {"deterministic": False, "externalMu": True}, "mu rnd pk sk signature"),
    (3, "sigVer", {"context": "00", "testPassed": False, **_PREHASH}, "message pk signature"),
]


def seeds():
    """Inputs that the reader takes."""
    for number, names in _SEED_RECORDS:
        lengths = lengths_of(_DIALECTS[number])
        fields = "".join(f"{name} = {'aB' * lengths[name]}\n" for name in names.split())
        yield bytes([number]) + f"# title\n\ncount = 0\n{fields}\ncount = 1\n{fields}".encode()
    yield b"\0" + f"[A]\r\ncount = 0\r\nseed = {'0' * 90}\r\n000000\r\npk =\r\n".encode("utf-8-sig")
    for number, mode, options, names in _SEED_TESTS:
        algorithm, size = ("ML-KEM", 512) if number == 1 else ("ML-DSA", 44)
        test = {name: "aB" * _DIALECTS[number].lengths[name] for name in names.split()}
        group = {"tgId": 1, "parameterSet": f"{algorithm}-{size}", "tests": [{"tcId": 1} | test]}
        vectors = {"algorithm": algorithm, "mode": mode, "testGroups": [group | options]}
        yield bytes([number]) + json.dumps([{"acvVersion": "1.0"}, vectors]).encode()


def run(data, folder):
    """Whether the reader took the input, whose first byte chooses the scheme.

    Any exception is a finding.
    """
    if not data:
        return False
    dialect = _DIALECTS[data[0] % len(_DIALECTS)]
    file = saved(folder / "a.rsp", data[1:])
    try:
        suite = read_suite(file, dialect)
    except InputError as refusal:
        check_refusal(refusal, file)
        return False
    for job in (job for case in suite.cases for job in case.jobs):
        _check_job(job.request, dialect)
    assert all(warning.isprintable() for warning in suite.warnings())
    if suite.cases and all(case.expected.keys() == case.outputs.keys() for case in suite.cases):
        _check_response(suite, file, dialect)
    return True


def _answers(suite):
    return [{name: each.value for name, each in case.expected.items()} for case in suite.cases]


def _check_response(suite, file, dialect):
    """Made from the file's own answers, it reads back the same."""
    response = saved(file.with_name("response"), suite.respond(_answers(suite)))
    path, expected = (response, None) if suite.noun == "record" else (file, response)
    assert _answers(read_suite(path, dialect, expected)) == _answers(suite)


def _check_job(job, dialect):
    """The simulator would refuse any other, and name a file that the user never wrote."""
    assert job["operations"]
    assert job["operations"] == [name for name in dialect.operations if name in job["operations"]]
    known, drawn = set(job), 0
    for operation in map(dialect.operations.get, job["operations"]):
        assert set(operation.inputs) <= known
        known.update(operation.outputs)
        drawn += sum(operation.draws.values())
    for name in {"seed", *_SIZES} & set(job):
        assert len(bytes.fromhex(job[name])) == lengths_of(dialect)[name]
    assert "seed" in job or len(bytes.fromhex(job.get("random", ""))) == drawn
