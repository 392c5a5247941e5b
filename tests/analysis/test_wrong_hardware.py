"""Where `pqvp compare` says that a wrong model or wrong RTL first goes astray."""

import json
import re

import pytest

from pqvp.comparison.difference import first_difference
from pqvp.running.result import Result

N = 256
RIGHT = Result({"status": "ok", "verified": True}, 0)


def wrong_at(job, coefficient, got, device="acc"):
    mismatch = {"device": device, "job": job, "coefficient": coefficient, "expected": 7, "got": got}
    return Result({"status": "wrong_result", "workload": {"mismatch": mismatch}}, 1)


def test_compare_finds_the_job_and_coefficient_that_broken_rtl_gets_wrong(
    pqvp, rtl_that_subtracts_c, tmp_path
):
    """With B = 1 and a[i] = i, the first c that is not 0 gives 37 + 5, but this RTL 37 - 5."""
    addends = [[0] * N for _ in range(4)]
    addends[2][37], addends[2][200], addends[3][4] = 5, 9, 1
    one = [1] + [0] * (N - 1)
    jobs = [{"small": one, "large": list(range(N)), "addend": addend} for addend in addends]
    (tmp_path / "jobs.json").write_text(json.dumps(jobs))

    options = ["--set", "workload.input=jobs.json", "--out", "out"]
    done = pqvp("compare", "lfsr", *options, cwd=tmp_path, env=rtl_that_subtracts_c)

    assert done.returncode == 1, done.stderr
    assert re.search(r"^  job 2, coefficient 37 +42 +42 +32$", done.stdout, re.M)
    assert (
        "RTL DIFFERS from LT, AT and the reference product, first at job 2, coefficient 37 of "
        "acc: RTL has 32, where the right value is 42."
    ) in " ".join(done.stdout.split())
    assert max(map(len, done.stdout.splitlines())) <= 80
    summary = json.loads((tmp_path / "out/compare.json").read_text())
    assert summary["status"] == "wrong_result"
    assert (summary["verified"], summary["products_equal"]) == (False, False)
    place = {"device": "acc", "job": 2, "coefficient": 37, "expected": 42}
    values = {"lt": 42, "at": 42, "rtl": 32}
    assert summary["first_difference"] == place | {"values": values, "wrong": ["rtl"]}
    assert summary["fidelities"]["rtl"]["mismatch"] == place | {"got": 32}


def test_wrong_rtl_alone_is_set_against_the_reference_product(pqvp, rtl_that_subtracts_c):
    done = pqvp("compare", "lfsr", "--fidelity", "rtl", env=rtl_that_subtracts_c)
    assert done.returncode == 1
    assert "RTL DIFFERS from the reference product, first at job 0" in done.stdout
    assert "All products" not in done.stdout


def test_right_products_have_no_first_difference(pqvp):
    done = pqvp("compare", "lfsr", "--fidelity", "lt,at", "--json", "-")
    assert json.loads(done.stdout)["first_difference"] is None


@pytest.mark.parametrize(
    ("other", "value"),
    [
        (RIGHT, 7),
        (wrong_at(3, 10, got=2), 2),
        (wrong_at(3, 11, got=2), 7),
        (wrong_at(4, 0, got=2), 7),
        (wrong_at(4, 0, got=2, device="second"), None),
        (Result({"status": "hang", "verified": False}, 3), None),
    ],
)
def test_a_fidelity_gets_a_value_only_if_it_reached_the_earliest_mismatch(other, value):
    difference = first_difference({"lt": other, "rtl": wrong_at(3, 10, got=1)})
    assert (difference.job, difference.coefficient, difference.values["rtl"]) == (3, 10, 1)
    assert difference.values.get("lt") == value
