"""`pqvp kat` on ACVP's JSON: small sets from independent oracles, broken ones, and NIST's own."""

import json
import os
import re
from pathlib import Path
from types import SimpleNamespace

import pytest

from pqvp.base.errors import InputError
from pqvp.cli.commands import make_parser

from .acvp_sets import NAMES, by_number, split, vector_set

SHARED = Path(os.environ.get("PQVP_SHARED") or Path(__file__).parents[3] / "shared")
NIST = SHARED / "vectors/acvp"

SOFTWARE = "xnet --fidelity lt --set workload.offload=false"
# Each runs all of the small sets, and with --full all of NIST's. The value is in the first line.
PLATFORMS = {
    SOFTWARE: "all in software",
    **{f"ntt --fidelity {each}": "all on acc" for each in ("lt", "at", "rtl")},
}
on_each_platform = pytest.mark.parametrize("platform", PLATFORMS)

KEYGEN, KEM, DSA_KEYGEN, SIGGEN, SIGVER = NAMES


@pytest.fixture
def kat(tmp_path, monkeypatch, capsys):
    """Runs the command in this process, which is quicker. A file is a vector set, or its bytes."""
    monkeypatch.chdir(tmp_path)

    def save(name, content):
        data = content if isinstance(content, bytes) else json.dumps(content, indent=2).encode()
        Path(name).write_bytes(data)
        return name

    def run(vectors, *options, expected=None, scheme=None, platform=SOFTWARE):
        name, *settings = platform.split()
        file = save("in.json", vectors)
        scheme = scheme or ("mldsa44" if b"ML-DSA" in Path(file).read_bytes() else "mlkem512")
        if expected is not None:
            settings += ["--expected", save("expected.json", expected)]
        arguments = make_parser().parse_args(["kat", name, scheme, file, *settings, *options])
        try:
            status, refusal = arguments.execute(arguments), ""
        except InputError as error:
            status, refusal = error.exit_status, str(error)
        out, err = capsys.readouterr()
        return SimpleNamespace(status=status, out=out, err=err + refusal)

    return run


def wrapped(vectors):
    return [{"acvVersion": "1.0"}, vectors]


def changed(value):
    """The other verdict, or another first digit of the second byte."""
    return (
        not value if isinstance(value, bool) else f"{value[:2]}{int(value[2], 16) ^ 1:X}{value[3:]}"
    )


@on_each_platform
@pytest.mark.parametrize("name", NAMES)
def test_the_oracles_answers_pass_and_are_written(kat, name, platform):
    vectors = vector_set(name)
    done = kat(vectors, "--write", "-", platform=platform)
    assert done.status == 0, done.err
    heading, verdict = done.err.splitlines()
    assert PLATFORMS[platform] in heading
    assert re.fullmatch(
        rf"{len(by_number(vectors))} tests? passed, with \d+ outputs? checked", verdict
    )
    assert json.loads(done.out) == split(vectors)[1]


def test_a_prompt_is_answered_in_its_wrapper_and_the_response_then_passes(kat):
    prompt, expected = split(vector_set(KEM))
    assert "tgId 1, tcId 1 has no output to check; give the answers with" in kat(prompt).err
    done = kat(wrapped(prompt), "--write", "out.json")
    assert done.out.endswith("\n7 tests computed, with nothing to check\n")
    response = Path("out.json").read_bytes()
    assert json.loads(response) == wrapped(expected)
    assert kat(prompt, expected=response).out.endswith("\n7 tests passed, with 8 outputs checked\n")


def test_the_response_spares_both_inputs_and_is_not_written_after_a_fault(kat):
    prompt, expected = split(vector_set(KEYGEN))
    test = by_number(expected)[1]
    test["dk"] = changed(test["dk"])
    for name in ("in.json", "expected.json"):
        assert "is an input of this run" in kat(prompt, "--write", name, expected=expected).err
    done = kat(prompt, "--write", "out.json", expected=expected)
    assert (done.status, Path("out.json").exists()) == (1, False)
    assert "\nexpected.json: tgId 1, tcId 1: dk differs first at byte 1: keygen gives" in done.out


# For a test of a set: each field that is changed, and the words of the fault.
CHANGES = {
    KEYGEN: {1: {"d": "ek differs", "z": "dk differs", "ek": "ek differs", "dk": "dk differs"}},
    KEM: {
        1: {"ek": "", "dk": "k differs", "m": "c differs", "c": "c differs", "k": "k differs"},
        2: {"ek": "ek and dk are not a key pair", "dk": "k differs", "c": "k differs"},
        3: {"dk": "ek and dk are not a key pair", "c": "k differs", "k": "k differs"},
        4: {"ek": "", "dk": "ek and dk are not", "testPassed": "testPassed is false in the file"},
        5: {"testPassed": "testPassed is true in the file, but encaps gives false"},
        6: {"ek": "ek and dk are not", "dk": "ek and dk are not", "testPassed": "testPassed is"},
        7: {"testPassed": "testPassed is true in the file, but decaps gives false"},
    },
    DSA_KEYGEN: {1: {"seed": "pk differs", "pk": "pk differs", "sk": "sk differs"}},
    SIGGEN: {
        1: dict.fromkeys(("sk", "rnd", "message", "context", "signature"), "signature differs"),
        4: {"mu": "signature differs", "pk": "the signature is not valid under pk"},
    },
    SIGVER: {
        1: dict.fromkeys(("pk", "message", "context", "signature"), "testPassed is true in the"),
        2: {"testPassed": "testPassed is true in the file, but verify gives false"},
        7: {"mu": "testPassed is true", "testPassed": "testPassed is false in the file"},
        9: {"message": "testPassed is true"},
    },
}


@pytest.mark.parametrize("name", NAMES)
def test_a_changed_digit_or_verdict_fails_and_names_its_test(kat, name, monkeypatch):
    """The set gets one copy of a test for each change, so that one simulation shows them all."""
    monkeypatch.setattr("pqvp.cli.views.kat._MOST_SHOWN", 100)
    vectors, faults = vector_set(name), []
    for group in vectors["testGroups"]:
        originals, group["tests"] = group["tests"], []
        for test in originals:
            for field, words in CHANGES[name].get(test["tcId"], {}).items():
                number = 100 + len(faults)
                group["tests"].append(test | {"tcId": number, field: changed(test[field])})
                faults.append(f"\nin.json: tgId {group['tgId']}, tcId {number}: {words}")
    done = kat(vectors)
    assert done.status == 1
    assert [fault for fault in faults if fault not in done.out] == []
    assert done.out.endswith(f"FAILED: {len(faults)} of {len(faults)} tests\n")


def test_older_files_have_keys_on_the_group_and_test_the_internal_functions(kat):
    for name, position, keys in ((KEM, 1, ("ek", "dk")), (SIGVER, 2, ("pk",))):
        vectors = vector_set(name)
        [group] = vectors["testGroups"] = [vectors["testGroups"][position]]
        group.pop("signatureInterface", None)
        for test in group["tests"]:
            group |= {key: test.pop(key) for key in keys}
        assert kat(vectors).out.endswith("\n2 tests passed, with 2 outputs checked\n")


def test_what_does_not_run_is_named_and_counted(kat):
    vectors = vector_set(KEM)
    groups = vectors["testGroups"]
    groups[1]["keyFormat"] = "seed"
    groups[2]["parameterSet"] = "ML-KEM-768"
    groups[3]["function"] = "wrapping"
    done = kat(vectors, "--write", "out.json")
    assert done.status == 0
    assert done.out.splitlines()[1:] == [
        "not run: 2 tests (tgId 2): pqvp has no keyFormat seed",
        "not run: 2 tests (tgId 3): parameterSet is ML-KEM-768",
        "not run: 2 tests (tgId 4): pqvp has no ML-KEM encapDecap wrapping",
        "1 test passed, with 2 outputs checked, and 6 not run",
    ]
    assert list(by_number(json.loads(Path("out.json").read_text()))) == [1]


def test_with_no_test_run_nothing_passes(kat):
    hashed = vector_set(SIGVER)
    hashed["testGroups"] = hashed["testGroups"][-1:]
    for test in by_number(hashed).values():
        test["hashAlg"] = "SM3"
    for done, words in (
        (kat(vector_set(KEM), scheme="kyber512"), "7 tests (tgId 1, 2, 3, 4): parameterSet is"),
        (kat(vector_set(KEYGEN) | {"mode": "keyVer"}), "pqvp has no ML-KEM keyVer"),
        (kat(hashed), "2 tests (tcId 11, 12): pqvp has no hashAlg SM3"),
    ):
        assert (done.status, done.out) == (2, "")
        assert words in done.err
        assert "in.json: has no test that runs as" in done.err


@pytest.mark.parametrize(
    ("name", "number", "field"), [(KEM, 5, "ek"), (SIGVER, 2, "signature"), (SIGVER, 2, "context")]
)
def test_an_input_of_the_wrong_length_is_rejected_but_not_passed(kat, name, number, field):
    vectors = vector_set(name)
    for group in vectors["testGroups"]:
        group["tests"] = [test for test in group["tests"] if number - test["tcId"] in (0, 1)]
    test = by_number(vectors)[number]
    test[field] += "00"
    done = kat(vectors, "--write", "-")
    assert f"not run: 1 test (tcId {number}): {field} " in done.err
    assert done.err.endswith("\n1 test passed, with 1 output checked, and 1 not run\n")
    assert by_number(json.loads(done.out))[number]["testPassed"] is False
    test["testPassed"] = True
    done = kat(vectors)
    assert done.status == 1
    assert f"tcId {number}: testPassed is true in the file, but the check of lengths" in done.out


def test_a_field_that_nothing_checks_or_an_absent_output_gets_a_warning(kat):
    vectors = vector_set(KEM)
    tests = by_number(vectors)
    del tests[1]["c"]
    tests[5] |= {"dk": tests[4]["dk"], "reason": "too large", "deferred": False}
    vectors["testGroups"][3]["salt"] = "00"
    done = kat(vectors)
    assert done.status == 0
    assert done.err.splitlines() == [
        "warning: in.json: tgId 1, tcId 1 has no c to check",
        "warning: in.json: tgId 3, tcId 5 has dk, which nothing checks",
        "warning: in.json: tgId 4, tcId 6 has salt, which nothing checks (and 1 more)",
    ]


def test_the_spelling_of_a_file_does_not_change_the_verdict(kat):
    text = json.dumps(wrapped(vector_set(KEYGEN)), indent="\t", sort_keys=True)
    text = re.sub("[0-9A-F]{64,}", lambda found: found[0].lower(), text)
    done = kat(f"\n{text}\n\n".replace("\n", "\r\n").encode("utf-8-sig"))
    assert (done.status, done.err) == (0, "")
    assert done.out.endswith("\n1 test passed, with 2 outputs checked\n")


BROKEN = {
    "cut off": (lambda text: text[:-40], r"in.json:1: is not JSON at column \d+ .* cut off"),
    "a comment": (lambda text: f"// saved\n{text}", r"in.json:1: is not JSON .* a comment"),
    "a stray digit": (("m", '"0G"'), "tgId 1, tcId 1: m has 'G' in byte 0"),
    "an odd digit": (("m", '"ABC"'), "tgId 1, tcId 1: m has 3 digits"),
    "a short key": (("ek", '"AB"'), "tgId 1, tcId 1: ek has 1 byte, not 800"),
    "a short output": (("k", '"ABCD"'), "tgId 1, tcId 1: k has 2 bytes, not 32"),
    "a lost input": (("m", "null"), "tgId 1, tcId 1 lacks m"),
    "a quoted verdict": (("testPassed", '"false"'), 'testPassed is "false", but needs true or'),
    "a doubled tcId": (("tcId", "4"), "has tcId 4 twice, in tgId 1 and in tgId 3"),
    "a doubled tgId": (("tgId", "2"), "has tgId 2 twice"),
    "a doubled field": (("m", '"00", "m": "01"'), "tcId 1 has m twice"),
    "no tcId": (("tcId", "null"), "entry 1 in tests of tgId 1 lacks tcId"),
    "only answers": (("parameterSet", "null"), "tgId 1 lacks parameterSet; if these are the"),
    "two sets": (lambda text: f"[{text}, {text}]", "has 2 objects with testGroups"),
    "other JSON": (lambda text: '{"jobs": 1}', "has 0 objects with testGroups"),
    "deep": (lambda text: '{"a": ' * 100_000, "nests too deeply"),
}


@pytest.mark.parametrize("damage", BROKEN)
def test_a_broken_file_is_refused_at_its_place(kat, damage):
    change, words = BROKEN[damage]
    text = json.dumps(vector_set(KEM))
    if callable(change):
        text = change(text)
    else:
        text = re.sub(rf'"{change[0]}": [^,}}]+', '"{}": {}'.format(*change), text, count=1)
    done = kat(text.encode())
    assert (done.status, done.out) == (2, "")
    assert done.err.startswith("in.json:")
    assert re.search(words, done.err)


STRANGERS = {
    "vsId is 8, but in.json has 7": lambda other: other.update(vsId=8),
    'mode is "keyGen", but in.json has "encapDecap"': lambda other: other.update(mode="keyGen"),
    "lacks tgId 2, tcId 3 of in.json": lambda other: other["testGroups"][1]["tests"].pop(),
    "has tgId 2, tcId 9, which in.json lacks": lambda other: by_number(other)[3].update(tcId=9),
    "has tgId 9, tcId 1, which in.json": lambda other: other["testGroups"][0].update(tgId=9),
    "has tcId 2 twice": lambda other: by_number(other)[3].update(tcId=2),
    "tgId 1, tcId 1: m is not the one in in.json": lambda other: by_number(other)[1].update(m="00"),
}


@pytest.mark.parametrize("words", STRANGERS)
def test_files_that_do_not_belong_together_are_refused(kat, words):
    prompt, expected = split(vector_set(KEM))
    STRANGERS[words](expected)
    done = kat(prompt, expected=expected)
    assert done.status == 2
    assert done.err.startswith(f"expected.json: {words}")


def test_rsp_records_take_neither_a_second_file_nor_a_signature_scheme(kat):
    records = b"count = 0\nxi = 00\n"
    assert kat(records, expected={}).err.startswith("--expected: goes with ACVP's JSON")
    assert kat(records, scheme="mldsa44").err.startswith("in.json: is not ACVP's JSON, which")


NIST_FILES = [
    *("ML-KEM-keyGen-FIPS203", "ML-KEM-encapDecap-FIPS203", "ML-KEM-keyGen.prompt"),
    *("ML-DSA-keyGen-FIPS204", "ML-DSA-sigGen-FIPS204.cut", "ML-DSA-sigVer-FIPS204.cut"),
]
SIZES = {"ML-KEM": (512, 768, 1024), "ML-DSA": (44, 65, 87)}


@pytest.mark.full
@pytest.mark.skipif(not NIST.is_dir(), reason=f"there is no {NIST}")
@on_each_platform
@pytest.mark.parametrize(
    ("name", "parameters"),
    [(name, f"{name[:6]}-{size}") for name in NIST_FILES for size in SIZES[name[:6]]],
)
def test_every_file_of_nist_passes_under_each_of_its_schemes(kat, name, parameters, platform):
    file = NIST / f"{name}.json"
    answers = NIST / file.name.replace("prompt", "expectedResults")
    done = kat(
        file.read_bytes(),
        expected=answers.read_bytes() if answers != file else None,
        scheme=parameters.replace("-", "").lower(),
        platform=platform,
    )
    groups = json.loads(file.read_text())["testGroups"]
    own = sum(len(group["tests"]) for group in groups if group["parameterSet"] == parameters)
    assert done.status == 0, done.out + done.err
    assert PLATFORMS[platform] in done.out
    assert f"\n{own} tests passed" in done.out
