"""The commands and pages that tell the user about pqvp."""

import re
from pathlib import Path

import pytest

from pqvp.base import locations
from pqvp.cli.reference import parameter_reference
from pqvp.running import simulator

DOCS = Path(__file__).parents[2] / "docs"


def test_the_command_and_the_simulator_have_one_version(pqvp):
    assert pqvp("--version").stdout == f"pqvp {simulator.describe().version}\n"


def test_list_describes_each_preset_by_its_first_comment(pqvp):
    stdout = pqvp("list").stdout
    assert re.search(r"xnet +The x-net polynomial multiplier and its memory", stdout)
    for name in ("memory", "traffic", "polymul", "bus", "simulation"):
        assert f"\n  {name} " in stdout


@pytest.mark.parametrize(
    ("name", "phrases"),
    [
        ("xnet", ["size: 4 MiB", "each_cycle, readout", "busy_cycles"]),
        ("bus", ["a power of two from 32 to 128", "read_utilisation"]),
        ("rings", ["kyber768 256 3329 x^256 + 1"]),
    ],
)
def test_list_shows_one_thing_in_full(pqvp, name, phrases):
    stdout = " ".join(pqvp("list", name).stdout.split())
    for phrase in phrases:
        assert phrase in stdout


def test_list_suggests_a_name(refusal):
    assert refusal("list", "memroy").endswith("did you mean memory?")


@pytest.mark.parametrize("preset", locations.presets())
def test_every_preset_runs_with_no_warning(simulate, preset):
    result = simulate(preset)
    assert (result["verified"], result["warnings"]) == (True, [])


def test_doctor_says_where_the_simulator_and_the_cache_are(pqvp, tmp_path):
    done = pqvp("doctor", env={"PQVP_CACHE": None, "XDG_CACHE_HOME": tmp_path})
    assert done.returncode == 0, done.stdout
    assert str(locations.simulator()) in done.stdout
    assert str(tmp_path / "pqvp") in done.stdout


def test_doctor_says_how_to_get_what_is_missing(pqvp, without_verilator):
    done = pqvp("doctor", env=without_verilator | {"PQVP_SIM": "absent"})
    assert done.returncode == 1
    assert "apt install verilator" in done.stdout
    assert "PQVP_SIM is absent" in done.stdout


def test_the_parameter_reference_is_current():
    page = (DOCS / "reference/parameters.md").read_text(encoding="utf-8")
    assert page == parameter_reference(simulator.describe()), "run ./dev generate"


def test_the_parameter_reference_leads_from_each_model_to_all_its_entries_and_no_others():
    catalogue = simulator.describe()
    sections = dict(re.findall(r"## (.*)\n([^\0]*?)(?=\n## |\Z)", parameter_reference(catalogue)))
    for name, model in catalogue.models.items():
        (own,) = (text for title, text in sections.items() if title.endswith(f" `{name}`"))
        text = "\n".join([own, *(sections[title] for title in re.findall(r"\[(.*?)\]\(#", own))])
        operands = re.findall(r"`(\w+)`", "".join(re.findall(r"Operands: [^.]*", own)))
        lines = re.findall(r"^[|-] (`.*?`)(?: \| .* \| |(?: \(.*?\))?: )(.*?)(?: \|)?$", text, re.M)
        found = [
            (key.replace("OPERAND", operand), meaning)
            for keys, meaning in lines
            for key in re.findall(r"`(.*?)`", keys)
            for operand in (operands if "OPERAND" in key else [""])
        ]
        declared = [(e.name, e.help) for e in (*model.parameters.values(), *model.statistics)]
        assert sorted(found) == sorted(declared), name


def test_every_key_of_a_result_is_documented(simulate):
    pages = "".join(
        (DOCS / page).read_text("utf-8")
        for page in ("reference/results.md", "reference/parameters.md")
    )
    result = simulate("xnet", {"traffic.load": 0.3})
    groups = [result[key] for key in ("bus", "workload", "host", "provenance")]
    keys = {key for group in (result, *groups, *result["devices"].values()) for key in group}
    assert {key for key in keys if not re.search(rf"[`.]{key}[`.]", pages)} == set()


def test_the_platforms_in_the_docs_run(simulate, platform):
    examples = re.findall(
        r"```yaml\n(.*?)```", (DOCS / "start/platforms.md").read_text("utf-8"), re.S
    )
    assert examples
    for example in examples:
        assert simulate(platform(example))["verified"]
