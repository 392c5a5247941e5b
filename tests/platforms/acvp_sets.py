"""Small vector sets in ACVP's form, whose answers come from kyber-py and dilithium-py."""

import copy
import functools
import hashlib
import itertools

from dilithium_py import ml_dsa
from kyber_py import ml_kem

ANSWERS = {
    "ML-KEM keyGen": ("ek", "dk"),
    "encapsulation": ("c", "k"),
    "decapsulation": ("k",),
    "ML-DSA keyGen": ("pk", "sk"),
    "ML-DSA sigGen": ("signature",),
}
# The last byte of each function's object identifier, and its digest.
PREHASHES = {
    "SHA2-512/256": (6, lambda message: hashlib.new("sha512_256", message).digest()),
    "SHAKE-128": (11, lambda message: hashlib.shake_128(message).digest(32)),
}


def vector_set(name):
    """An internalProjection of ML-KEM-512 or ML-DSA-44, by algorithm and mode. tcIds begin at 1."""
    return copy.deepcopy(_vector_set(name))


def split(projection):
    """Its prompt and its expectedResults."""
    prompt, expected = copy.deepcopy(projection), copy.deepcopy(projection)
    mode = f"{projection['algorithm']} {projection['mode']}"
    expected["testGroups"] = []
    for group in prompt["testGroups"]:
        names = ANSWERS.get(group.get("function", mode), ("testPassed",))
        tests = [
            {"tcId": t["tcId"], **{name: t.pop(name) for name in names}} for t in group["tests"]
        ]
        expected["testGroups"].append({"tgId": group["tgId"], "tests": tests})
    return prompt, expected


def by_number(vectors):
    return {test["tcId"]: test for group in vectors["testGroups"] for test in group["tests"]}


@functools.cache
def _vector_set(name):
    algorithm, mode = name.split()
    parameters, revision = ("512", "FIPS203") if algorithm == "ML-KEM" else ("44", "FIPS204")
    numbers = itertools.count(1)
    groups = [
        {"tgId": number, "testType": "AFT", "parameterSet": f"{algorithm}-{parameters}", **options}
        | {"tests": [{"tcId": next(numbers), **_in_hex(test)} for test in tests]}
        for number, (options, tests) in enumerate(_GROUPS[name](), start=1)
    ]
    head = {"vsId": 7, "algorithm": algorithm, "mode": mode, "revision": revision}
    return head | {"isSample": True, "testGroups": groups}


def _in_hex(test):
    return {k: v.hex().upper() if isinstance(v, bytes) else v for k, v in test.items()}


def _some(name, count=32):
    return hashlib.shake_128(name.encode()).digest(count)


def _spoilt(data, byte):
    return data[:byte] + bytes([data[byte] ^ 1]) + data[byte + 1 :]


def _kem_keygen():
    ek, dk = ml_kem.ML_KEM_512._keygen_internal(_some("d"), _some("z"))
    yield {}, [{"d": _some("d"), "z": _some("z"), "ek": ek, "dk": dk}]


def _encap_decap():
    kem = ml_kem.ML_KEM_512
    ek, dk = kem._keygen_internal(_some("d"), _some("z"))
    k, c = kem._encaps_internal(ek, _some("m"))
    keys, bad_c = {"ek": ek, "dk": dk}, _spoilt(c, 9)
    yield {"function": "encapsulation"}, [keys | {"m": _some("m"), "c": c, "k": k}]
    secrets = [{"c": c, "k": k}, {"c": bad_c, "k": kem._decaps_internal(dk, bad_c)}]
    yield {"function": "decapsulation"}, [keys | each for each in secrets]
    for function, bad_key in (
        ("encapsulationKeyCheck", {"ek": b"\xff\xff" + ek[2:]}),
        ("decapsulationKeyCheck", {"dk": _spoilt(dk, len(dk) - 40)}),
    ):
        yield {"function": function}, [keys | {"testPassed": True}, bad_key | {"testPassed": False}]


@functools.cache
def _dsa_keys():
    return ml_dsa.ML_DSA_44._keygen_internal(_some("xi"))


def _dsa_keygen():
    pk, sk = _dsa_keys()
    yield {}, [{"seed": _some("xi"), "pk": pk, "sk": sk}]


@functools.cache
def _signed():
    """Each way to sign, as the options of a group and the fields of a test."""
    message, context = _some("message", 200), _some("context", 255)
    ways = [
        (
            {"preHash": "pure"},
            {"message": message, "context": context},
            b"\0\xff" + context + message,
        ),
        ({"preHash": "pure"}, {"message": b"", "context": b""}, b"\0\0"),
        ({"externalMu": False}, {"message": message}, message),
        ({"externalMu": True}, {"mu": _some("mu", 64)}, _some("mu", 64)),
    ]
    for name, (last, digest) in PREHASHES.items():
        whole = b"\1\2ab" + bytes.fromhex("06096086480165030402") + bytes([last]) + digest(message)
        fields = {"message": message, "context": b"ab", "hashAlg": name}
        ways.append(({"preHash": "preHash"}, fields, whole))
    signed = []
    for number, (options, fields, whole) in enumerate(ways):
        rnd = {"rnd": _some("rnd")} if number % 2 == 0 else {}
        signature = ml_dsa.ML_DSA_44._sign_internal(
            _dsa_keys()[1], whole, rnd.get("rnd", bytes(32)), external_mu="mu" in fields
        )
        interface = {"signatureInterface": "external" if "preHash" in options else "internal"}
        signed.append((interface | options, fields | {"signature": signature}, rnd))
    return signed


def _sig_gen():
    pk, sk = _dsa_keys()
    for options, fields, rnd in _signed():
        yield options | {"deterministic": not rnd}, [fields | rnd | {"pk": pk, "sk": sk}]


def _sig_ver():
    """The signatures that must fail are spoilt in the commitment, in z and in the hint."""
    for (options, fields, _), byte in zip(_signed(), itertools.cycle((0, 100, 2419)), strict=False):
        good = fields | {"pk": _dsa_keys()[0], "testPassed": True}
        bad = good | {"signature": _spoilt(good["signature"], byte), "testPassed": False}
        yield options, [good, bad]


_GROUPS = {
    "ML-KEM keyGen": _kem_keygen,
    "ML-KEM encapDecap": _encap_decap,
    "ML-DSA keyGen": _dsa_keygen,
    "ML-DSA sigGen": _sig_gen,
    "ML-DSA sigVer": _sig_ver,
}
NAMES = list(_GROUPS)
