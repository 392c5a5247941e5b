"""The polymul workload, on seeded operands and on a user's files."""

import json
import random

import pytest

ZEROS = [0] * 256
JOB = {"small": ZEROS, "large": ZEROS}


def multiply(small, large, q, wrap):
    """A schoolbook product; `wrap` gives x^n as {power: factor}."""
    n = len(small)
    full = [0] * (2 * n)
    for i, a in enumerate(small):
        for j, b in enumerate(large):
            full[i + j] += a * b
    for high in range(2 * n - 1, n - 1, -1):
        for power, factor in wrap.items():
            full[high - n + power] += factor * full[high]
    return [value % q for value in full[:n]]


@pytest.mark.parametrize(
    ("ring", "n", "q", "bound", "wrap"),
    [
        ("saber", 256, 8192, 4, {0: -1}),
        ("kyber512", 256, 3329, 3, {0: -1}),
        ("ntruhps2048509", 509, 2048, 1, {0: 1}),
        ("sntrup653", 653, 4621, 1, {0: 1, 1: 1}),
    ],
)
def test_a_users_operands_give_the_product_that_python_finds(results_of, ring, n, q, bound, wrap):
    draw = random.Random(ring)
    small = [draw.randint(-bound, bound) for _ in range(n)]
    large = [draw.randrange(q) for _ in range(n)]
    expected = [multiply(small, large, q, wrap)]
    job = {"small": small, "large": large}
    assert results_of("xnet", [job], {"acc.ring": ring}) == expected
    assert (
        results_of("xnet", [job | {"ring": f" {ring.upper()}"}], {"acc.unified": True}) == expected
    )


def test_sums_give_one_result_each(results_of, polynomial):
    jobs = [{"small": polynomial({0: k}), "large": polynomial({1: 10})} for k in (1, 2, -4)]
    results = results_of("xnet", jobs, {"workload.accumulate": 2})
    assert results == [polynomial({1: 30}), polynomial({1: 8192 - 40})]


def test_a_missing_addend_is_zero(results_of, polynomial):
    job = {"small": polynomial({1: 1}), "large": polynomial({2: 9})}
    assert results_of("lfsr", [job]) == [polynomial({3: 9})]


def test_a_file_with_a_bom_crlf_and_floats_is_read_as_meant(simulate, tmp_path, polynomial):
    job = {"small": polynomial({0: -3.0}), "large": polynomial({0: 2.0}), "ring": None}
    text = json.dumps([job], indent=1).replace("\n", "\r\n")
    (tmp_path / "in.json").write_bytes(text.encode("utf-8-sig"))
    files = {"workload.input": tmp_path / "in.json", "workload.output": tmp_path / "out.json"}
    simulate("xnet", files)
    assert json.loads((tmp_path / "out.json").read_text()) == [polynomial({0: 8186})]


@pytest.mark.parametrize(
    ("content", "words"),
    [
        (
            [JOB, JOB | {"small": [*ZEROS[1:], 5]}],
            "job 1 has small[255] = 5, but saber needs -4 to 4",
        ),
        ([JOB | {"large": [8192, *ZEROS[1:]]}], "large[0] = 8192, but saber needs 0 to 8191"),
        ([JOB | {"large": [-1, *ZEROS[1:]]}], "large[0] = -1"),
        ([JOB | {"large": [2**64, *ZEROS[1:]]}], "large[0] = "),
        ([JOB | {"small": ZEROS[1:]}], "has 255 small coefficients, but saber needs 256"),
        ([JOB | {"small": [0.5, *ZEROS[1:]]}], "small[0] = 0.5; a coefficient is a whole number"),
        ([JOB | {"small": ["1", *ZEROS[1:]]}], "without quotes"),
        ([JOB | {"addend": ZEROS}], "has an addend, but acc takes none"),
        ([JOB | {"ring": "kyber768"}], 'job 0 is in "kyber768", but acc as configured takes only'),
        ([JOB | {"ring": "\0" * 999}], "but acc as configured takes only"),
        ([JOB | {"smal": ZEROS}], 'has "smal"'),
        ([{"small": ZEROS}], 'has no list "large"'),
        (JOB, "holds no list of jobs"),
        ([], "holds no list of jobs"),
        (b"", "is not JSON"),
        (b'[{"small": [1,\n2,]', "line 2"),
        (b'[{"small": [], "small": []}]', 'has "small" twice'),
        (b"[" * 100_000, "job 0 is a list"),
        (b'[{"small": ' + b"[" * 100_000, "job 0 nests deeper than a flat list"),
        (b'[{"small": [NaN]}]', "no comments, NaN or trailing commas"),
        ('[{"small": [1,\N{NO-BREAK SPACE}2]}]'.encode(), "1,<0xc2>"),
        ("[]".encode("utf-16"), "save it as UTF-8"),
        (b'["\xe9"]', "is not JSON"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_operand_file_is_refused_and_nothing_is_lost(pqvp, tmp_path, content, words):
    source, output = tmp_path / "in.json", tmp_path / "out.json"
    source.write_bytes(content if isinstance(content, bytes) else json.dumps(content).encode())
    output.write_text("old")
    files = ("--set", f"workload.input={source}", "--set", f"workload.output={output}")
    done = pqvp("run", "xnet", *files)
    assert done.returncode == 2
    assert "in.json" in done.stderr
    assert words in done.stderr
    assert output.read_text() == "old"
    assert sorted(tmp_path.iterdir()) == [source, output]


def test_a_run_that_is_cut_short_leaves_the_old_output(simulate, tmp_path):
    output = tmp_path / "out.json"
    output.write_text("old")
    settings = {"workload.output": output, "workload.jobs": 500, "simulation.max_time": "0.5ms"}
    result = simulate("xnet", settings, exit_status=3)
    assert (result["status"], result["verified"]) == ("time_limit", False)
    assert 100 < result["workload"]["jobs"] < 500
    assert output.read_text() == "old"
    assert list(tmp_path.iterdir()) == [output]


def test_the_seed_decides_the_operands(simulate):
    digests = [simulate(seed=seed)["workload"]["digest"] for seed in (1, 2, 1)]
    assert digests[0] == digests[2] != digests[1]
