"""What each of ACVP's tests of ML-KEM and ML-DSA asks for: which jobs, and which answers."""

from collections.abc import Callable
from dataclasses import dataclass

from pqvp.base.catalogue import Json
from pqvp.base.errors import InputError, shown
from pqvp.kat.acvp_file import Test, VectorSet, format_response
from pqvp.kat.cases import Case, Expected, Job, Suite
from pqvp.kat.dialect import Dialect
from pqvp.running import captions

_VERDICT = "testPassed"
_LONGEST = {"context": 255, "message": 1 << 16}
_HASHES = (
    *(f"SHA{family}-{bits}" for family in (2, 3) for bits in (224, 256, 384, 512)),
    *("SHA2-512/224", "SHA2-512/256", "SHAKE-128", "SHAKE-256"),
)
# A test runs if each of these that it has is one of the values here.
_KNOWN = {
    "testType": ("AFT", "VAL"),
    "keyFormat": ("none", "expanded"),
    "signatureInterface": ("internal", "external"),
    "preHash": ("none", "pure", "preHash"),
    "hashAlg": ("none", *_HASHES),
}


class _LengthError(InputError):
    """A key, a signature or a context whose length alone is a reason to reject it."""

    def __init__(self, test: Test, name: str, problem: str) -> None:
        advice = "mend it, or the group's parameterSet"
        super().__init__(f"{test.label}: {problem}; {advice}", test.holders(name)[0].place)
        self.problem = problem


@dataclass(frozen=True)
class _Values:
    """A test's byte strings, in the lengths of its scheme."""

    test: Test
    dialect: Dialect

    def has(self, name: str) -> bool:
        return bool(self.test.holders(name))

    def hex(self, name: str, like: str = "") -> str:
        """`like` is the scheme's name for it, if that is another."""
        value = self.test.get(name, bytes)
        length = self.dialect.lengths.get(like or name)
        if length and len(value) != length:
            problem = f"{name} has {captions.counted(len(value), 'byte')}, not {length:,}"
            raise _LengthError(self.test, name, problem)
        if len(value) > _LONGEST.get(name, len(value)):
            problem = f"{name} passes the limit of {_LONGEST[name]:,} bytes"
            if name == "context":
                raise _LengthError(self.test, name, problem)
            raise InputError(f"{self.test.label}: {problem}; drop the test", self.test.place)
        return value.hex()

    def zeros(self, name: str) -> str:
        return "00" * self.dialect.lengths[name]

    def job(self, *operations: str, **inputs: str) -> Job:
        return Job({"operations": list(operations), **inputs}, self.dialect.aliases)


def _kem_keygen(values: _Values) -> list[Job]:
    return [values.job("keygen", random=values.hex("d") + values.hex("z"))]


def _encapsulation(values: _Values) -> list[Job]:
    inputs = {"pk": values.hex("ek"), "random": values.hex("m")}
    if values.has("dk"):
        return [values.job("encaps", "decaps", sk=values.hex("dk"), **inputs)]
    return [values.job("encaps", **inputs)]


def _decapsulation(values: _Values) -> list[Job]:
    return [values.job("decaps", sk=values.hex("dk"), ct=values.hex("c")), *_pair_check(values)]


def _encapsulation_key_check(values: _Values) -> list[Job]:
    request = {"operations": ["encaps"], "pk": values.hex("ek"), "random": values.zeros("m")}
    return _key_check(values, request)


def _decapsulation_key_check(values: _Values) -> list[Job]:
    request = {"operations": ["decaps"], "sk": values.hex("dk"), "ct": values.zeros("c")}
    return _key_check(values, request)


def _key_check(values: _Values, request: Json) -> list[Job]:
    """Only a key that is said to be sound needs to match the other."""
    is_sound = values.test.get(_VERDICT, bool, False)
    return [Job(request, verdict=_VERDICT), *(_pair_check(values) if is_sound else ())]


def _pair_check(values: _Values) -> list[Job]:
    """FIPS 203's pairwise consistency, which checks the key that the test itself does not use."""
    if not (values.has("ek") and values.has("dk")):
        return []
    keys = {"pk": values.hex("ek"), "sk": values.hex("dk")}
    request = {"operations": ["encaps", "decaps"], "random": values.zeros("m"), **keys}
    return [Job(request, complaint="ek and dk are not a key pair")]


def _dsa_keygen(values: _Values) -> list[Job]:
    return [values.job("keygen", random=values.hex("seed", like="xi"))]


def _signing(values: _Values) -> list[Job]:
    random = values.zeros("rnd") if values.test.get("deterministic", bool) else values.hex("rnd")
    request = _on_message(values, "sign") | {"sk": values.hex("sk"), "random": random}
    jobs = [Job(request, values.dialect.aliases)]
    if values.has("pk") and values.has("signature"):
        jobs.append(Job(_verifying(values), complaint="the signature is not valid under pk"))
    return jobs


def _verification(values: _Values) -> list[Job]:
    return [Job(_verifying(values), verdict=_VERDICT)]


def _verifying(values: _Values) -> Json:
    return _on_message(values, "verify") | {
        "pk": values.hex("pk"),
        "signature": values.hex("signature"),
    }


def _on_message(values: _Values, operation: str) -> Json:
    """Files from before ACVP had signatureInterface test the internal functions."""
    test = values.test
    if test.get("externalMu", bool, False):
        return {"operations": [f"{operation}_mu"], "mu": values.hex("mu")}
    request: Json = {"operations": [operation], "message": values.hex("message")}
    if test.get("signatureInterface", str, "internal") == "internal":
        return request | {"internal": True}
    if values.has("context"):
        request["context"] = values.hex("context")
    if test.get("preHash", str, "") == "preHash":
        if test.get("hashAlg", str) == "none":
            raise InputError(f"{test.label} is pre-hashed with no hashAlg; name one", test.place)
        request["prehash"] = test.get("hashAlg", str).lower()
    return request


# By algorithm, mode and function: the jobs, and the fields of the response.
_FUNCTIONS: dict[tuple[str, ...], tuple[Callable[[_Values], list[Job]], tuple[str, ...]]] = {
    ("ML-KEM", "keyGen"): (_kem_keygen, ("ek", "dk")),
    ("ML-KEM", "encapDecap", "encapsulation"): (_encapsulation, ("c", "k")),
    ("ML-KEM", "encapDecap", "decapsulation"): (_decapsulation, ("k",)),
    ("ML-KEM", "encapDecap", "encapsulationKeyCheck"): (_encapsulation_key_check, (_VERDICT,)),
    ("ML-KEM", "encapDecap", "decapsulationKeyCheck"): (_decapsulation_key_check, (_VERDICT,)),
    ("ML-DSA", "keyGen"): (_dsa_keygen, ("pk", "sk")),
    ("ML-DSA", "sigGen"): (_signing, ("signature",)),
    ("ML-DSA", "sigVer"): (_verification, (_VERDICT,)),
}


def suite_of(vectors: VectorSet, dialect: Dialect) -> Suite:
    mode = (vectors.head.get("algorithm", str), vectors.head.find("mode", str) or "")
    tests, cases = [], []
    not_run: dict[tuple[str, str], list[int]] = {}
    for test in vectors.tests.values():
        function = tuple(filter(None, (*mode, test.get("function", str, ""))))
        if obstacle := _obstacle(test, function, dialect.scheme):
            not_run.setdefault(obstacle, []).append(
                test.number if "tcId" in obstacle else test.group
            )
            continue
        vectors.require_answer(test)
        case = _case(_Values(test, dialect), function)
        if case.misfit:
            reason = f"{case.misfit}, so pqvp rejects it without the platform"
            not_run.setdefault((reason, "tcId"), []).append(test.number)
        tests.append(test)
        cases.append(case)
    return Suite(
        "test",
        "give the answers with --expected FILE, or compute them with --write OUT.json",
        cases,
        lambda answers: format_response(vectors, zip(tests, answers, strict=True)),
        not_run,
    )


def _obstacle(test: Test, function: tuple[str, ...], scheme: str) -> tuple[str, str] | None:
    """Why the test does not run, and whether that holds for its tgId or only its tcId."""
    if not test.holders("parameterSet") and function[:2] in (key[:2] for key in _FUNCTIONS):
        raise InputError(
            f"tgId {test.group} lacks parameterSet; if these are the expected results, give the "
            "prompt as FILE and this file with --expected",
            test.place,
        )
    if function not in _FUNCTIONS:
        return f"pqvp has no {shown(' '.join(function))}", "tgId"
    parameters = test.get("parameterSet", str)
    if parameters.replace("-", "").lower() != scheme or not parameters.startswith(function[0]):
        return f"parameterSet is {shown(parameters)}", "tgId"
    for name, known in _KNOWN.items():
        if (value := test.get(name, str, known[0])) not in known:
            key = "tcId" if name in test.entries[0].fields else "tgId"
            return f"pqvp has no {name} {shown(value)}", key
    return None


def _case(values: _Values, function: tuple[str, ...]) -> Case:
    test = values.test
    jobs_of, outputs = _FUNCTIONS[function]
    lengths = {name: values.dialect.lengths.get(name, 1) for name in outputs}
    expected = {
        name: Expected(
            test.get(name, bool) if name == _VERDICT else bytes.fromhex(values.hex(name)),
            test.holders(name)[0].place,
        )
        for name in filter(values.has, outputs)
    }
    try:
        jobs = jobs_of(values)
    except _LengthError as misfit:
        if _VERDICT not in outputs:
            raise
        return Case(test.label, test.place, [], lengths, expected, misfit=misfit.problem)
    gaps = [f"has {shown(name)}, which nothing checks" for name in test.unread]
    return Case(test.label, test.place, jobs, lengths, expected, gaps)
