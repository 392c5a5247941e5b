"""An accelerator with no code takes the cycles and the area that it is given, and says so."""

import json
import math

import pytest

import pqvp as api
from pqvp import silicon

KEM = {"workload.name": "kem", "workload.jobs": 1, "workload.baseline": False}
PHASES = ("load_cycles", "compute_cycles", "output_cycles")


def whatif(offers, **parameters):
    given = {"type": "whatif", "offers": offers, **parameters}
    return {f"acc.{name}": value for name, value in given.items()}


def phases(result):
    acc = result["devices"]["acc"]
    assert result["verified"]
    assert acc["assumed"]
    return [acc[phase] / acc["jobs"] for phase in PHASES]


@pytest.mark.parametrize("fidelity", ["lt", "at"])
def test_a_product_takes_its_words_and_its_cycles(simulate, fidelity):
    settings = whatif("product", ring="sntrup761", compute=99, input_bytes=4, output_bytes=16)
    assert phases(simulate("xnet", settings, fidelity=fidelity)) == [381, 99, 96]
    narrow = simulate("xnet", settings | {"acc.small_bytes": 1}, fidelity=fidelity)
    assert phases(narrow) == [761, 99, 96]


def test_given_a_designs_figures_it_has_that_designs_core_cycles(simulate):
    real = simulate("xnet")["devices"]["acc"]
    widths = {"small_bytes": 1, "input_bytes": 64, "output_bytes": 2}
    settings = whatif("product", compute=real["compute_cycles"] // real["jobs"], **widths)
    assumed = simulate("xnet", settings)["devices"]["acc"]
    for key in ("compute_cycles", "output_cycles", "bytes_read", "bytes_written"):
        assert assumed[key] == real[key]


@pytest.mark.parametrize("length", [1, 135, 136, 1000])
def test_a_hash_takes_its_cycles_for_each_permutation(simulate, length):
    settings = whatif("hash", compute=12) | {"workload.name": "soc", "workload.hash_bytes": length}
    assert phases(simulate("xnet", settings))[1] == 12 * (length // 136 + 1)


def test_in_a_kem_it_permutes_as_often_as_the_keccak_engine(simulate):
    settings = KEM | {"workload.scheme": "mlkem768", "workload.offload_products": False}
    real = simulate("xnet", settings | {"keccak.enabled": True})
    assumed = simulate("xnet", settings | whatif("hash", compute=24))
    assert assumed["workload"]["digest"] == real["workload"]["digest"]
    assert (
        assumed["devices"]["acc"]["compute_cycles"] == real["devices"]["keccak"]["compute_cycles"]
    )


@pytest.mark.parametrize("scheme", ["saber", "mlkem768", "sntrup653", "ntruhrss701", "brlwe256"])
def test_it_runs_any_scheme_whole(simulate, scheme):
    settings = whatif("scheme", scheme=scheme, compute=1000, decaps=3000)
    result = simulate("xnet", settings | KEM)
    software = simulate("xnet", KEM | {"workload.scheme": scheme, "workload.offload": False})
    assert result["workload"]["digest"] == software["workload"]["digest"]
    operations = result["workload"]["operations"]
    assert [each["compute_cycles"] for each in operations.values()] == [1000, 1000, 3000]
    assert simulate("xnet", settings | {"workload.name": "soc", "workload.jobs": 3})["verified"]


@pytest.mark.parametrize(
    ("setting", "phrase"),
    [("acc.keygen=5", "is only for `offers: scheme`"), ("acc.fidelity=rtl", "has no RTL")],
)
def test_what_it_cannot_do_is_refused(refusal, setting, phrase):
    assert phrase in refusal("run", "xnet", "--set", "acc.type=whatif", "--set", setting)


def test_it_has_no_pke_operations(refusal):
    settings = whatif("scheme", scheme="scloud128") | KEM | {"workload.operation": "pke_keygen"}
    options = [f"--set={key}={value}" for key, value in settings.items()]
    assert "use one of keygen, encaps, decaps" in refusal("run", "xnet", *options)


def test_summaries_reports_and_plots_say_that_it_is_assumed(pqvp, tmp_path):
    assert "whatif (assumed)" in pqvp("run", "xnet", "--set", "acc.type=whatif").stdout
    assert "Assumed" in pqvp("explain", "xnet", "--set", "acc.type=whatif").stdout
    variants = {"idea": {"set": whatif("product", compute=8)}, "real": {}}
    api.sweep({"platform": "xnet", "variants": variants}, tmp_path, jobs=1)
    assert "#1 idea (assumed)" in pqvp("report", tmp_path).stdout
    pqvp("compare", "xnet", "--set", "acc.type=whatif", "--out", tmp_path / "compared")
    plots = list(tmp_path.rglob("*.svg"))
    assert tmp_path / "compared/throughput.svg" in plots
    for file in [*plots, tmp_path / "report.html"]:
        assert "assumed" in file.read_text(encoding="utf-8").lower(), file.name


@pytest.mark.skipif(not silicon.available(), reason="needs Yosys")
def test_its_area_is_what_was_given_and_a_real_shell(pqvp):
    settings = whatif("product", luts=1234)
    row = api.sweep({"platform": "xnet", "area": True, "set": settings}).iloc[0]
    options = [f"--set={key}={value}" for key, value in settings.items()]
    acc = json.loads(pqvp("synth", "xnet", *options, "--json", "-").stdout)["devices"]["acc"]
    assert row["area.core.luts"] == acc["assumed"]["luts"] == 1234
    assert row["area.total.luts"] == 1234 + acc["synthesised"]["shell"]["luts"] > 3000
    assert math.isnan(row.get("area.total.flip_flops", math.nan))
