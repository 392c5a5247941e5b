"""How `extends` and the command line change a platform."""

import json

import pytest


def test_a_chain_of_files_overrides_key_by_key(simulate, platform):
    platform("extends: xnet\ndevices: {ram: {latency: 7}}\nbus: {width: 32}\n", "lib/base.yaml")
    platform("extends: base.yaml\nbus: {width: 128}\n", "lib/wide.yaml")
    config = simulate(platform("extends: lib/wide.yaml\nworkload: {jobs: 3}\n"))["config"]
    assert config["bus"]["width"] == 128
    assert config["devices"]["ram"]["latency"] == 7
    assert config["devices"]["ram"]["size"] == 4 * 2**20
    assert config["workload"]["jobs"] == 3
    assert list(config["devices"]) == ["cpu", "ram", "acc", "traffic"]


def test_a_mistake_is_blamed_on_the_file_that_holds_it(refusal, platform):
    platform("extends: xnet\n\nbus: {width: 48}\n", "lib/base.yaml")
    platform("extends: lib/base.yaml\nbus: {burst: 4}\n")
    assert refusal("run", "soc.yaml").startswith("lib/base.yaml:3: bus.width is 48")


def test_a_circle_of_files_is_refused(refusal, platform):
    platform("extends: other.yaml\n")
    platform("extends: ./soc.yaml\n", "other.yaml")
    message = refusal("run", "soc.yaml")
    assert message.startswith("other.yaml:1: ")
    assert "soc.yaml -> other.yaml -> soc.yaml" in message


def test_a_missing_parent_is_named_with_where_it_was_sought(refusal, platform):
    platform("extends: base.yaml\n", "lib/soc.yaml")
    assert "lib/soc.yaml:1: base.yaml is neither a preset nor a file (lib/base.yaml)" in refusal(
        "run", "lib/soc.yaml"
    )


def test_null_removes_a_device_and_restores_a_default(simulate, platform):
    default_width = simulate("xnet", {"bus.width": None})["config"]["bus"]["width"]
    platform("extends: xnet\nbus: {width: 128}\n", "base.yaml")
    file = platform("extends: base.yaml\nbus: {width: null}\ndevices: {traffic: null}\n")
    config = simulate(file)["config"]
    assert config["bus"]["width"] == default_width != 128
    assert list(config["devices"]) == ["cpu", "ram", "acc"]


def test_a_heading_with_nothing_under_it_removes_nothing(simulate, platform):
    file = platform("extends: xnet\ndevices:\n  traffic:\n    # load: 0.5\nbus:\n")
    assert "traffic" in simulate(file)["config"]["devices"]


@pytest.mark.parametrize("setting", ["trafic: null", "trafic: {load: 0.5}"])
def test_a_misspelt_device_is_refused(refusal, platform, setting):
    platform(f"extends: xnet\ndevices:\n  {setting}\n")
    message = refusal("run", "soc.yaml")
    assert message.startswith("soc.yaml:3: ")
    assert message.endswith("did you mean traffic?")


def test_a_misspelt_clock_in_a_file_gets_a_warning(simulate, platform):
    [warning] = simulate(platform("extends: xnet\nclocks: {cor: 1 GHz}\n"))["warnings"]
    assert warning.endswith("soc.yaml:2: nothing runs on the clock cor; did you mean core?")


def test_a_change_of_type_drops_the_old_types_parameters(simulate, platform):
    file = platform("extends: xnet\ndevices: {traffic: {type: memory, base: 0, size: 4 KiB}}\n")
    device = simulate(file)["config"]["devices"]["traffic"]
    assert device["type"] == "memory"
    assert "load" not in device


def test_a_path_is_relative_to_the_file_that_gave_it(pqvp, platform, tmp_path):
    platform("extends: xnet\nworkload: {output: products.json, jobs: 3}\n", "lib/base.yaml")
    platform("extends: lib/base.yaml\n")
    pqvp("run", "soc.yaml", cwd=tmp_path)
    pqvp("run", "soc.yaml", "--set", "workload.output=here.json", cwd=tmp_path)
    products = json.loads((tmp_path / "lib/products.json").read_text())
    assert len(products) == 3
    assert json.loads((tmp_path / "here.json").read_text()) == products


def test_set_reaches_every_section(simulate):
    settings = {
        "bus.width": 32,
        "simulation.quantum": "2us",
        "clocks.core": "300MHz",
        "workload.jobs": 2,
        "ram.latency": 20,
        "devices.acc.beta": 2,
        "acc.unified": "yes",
        "workload.rings": "[saber, kyber768]",
    }
    config = simulate("xnet", settings, seed="0x10")["config"]
    assert config["bus"]["width"] == 32
    assert (config["simulation"]["quantum"], config["simulation"]["seed"]) == (2000, 16)
    assert config["clocks"]["core"] == 300_000_000
    assert (config["workload"]["jobs"], config["workload"]["rings"]) == (2, ["saber", "kyber768"])
    assert config["devices"]["ram"]["latency"] == 20
    assert (config["devices"]["acc"]["beta"], config["devices"]["acc"]["unified"]) == (2, True)


def test_set_adds_and_removes_devices(simulate):
    settings = {"traffic": None, "rom.type": "memory", "rom.base": 0, "rom.size": "4KiB"}
    assert list(simulate("xnet", settings)["devices"]) == ["cpu", "ram", "acc", "rom"]


@pytest.mark.parametrize(
    ("option", "argument", "phrase"),
    [
        ("--set", "acc.beta", "write KEY=VALUE"),
        ("--set", "acc.beta=", "give a value"),
        ("--set", "acc.beta=0", "needs a whole number from 1"),
        ("--set", "acc.bta=2", "did you mean beta?"),
        ("--set", "acc.ring=sabre", "did you mean saber?"),
        ("--set", "acc.unified=maybe", "true or false"),
        ("--set", "ac.beta=2", "did you mean acc?"),
        ("--set", "jobs=2", "did you mean workload.jobs?"),
        ("--set", "bus_widht=32", "did you mean bus.width?"),
        ("--set", "fidelity=lt", "use --fidelity"),
        ("--set", "clocks.cor=1GHz", "did you mean core?"),
        ("--set", "clocks.core=1Hz", "from 1 kHz to 100 GHz"),
        ("--set", "traffic.target=rom", "which is no device"),
        ("--set", "traffic.load=70", "from 0 to 1"),
        ("--workload", "polymull", "did you mean polymul?"),
        ("--seed", "one", "a whole number"),
        ("--max-time", "10", "add a unit"),
    ],
)
def test_a_bad_option_is_named_with_its_fix(refusal, option, argument, phrase):
    message = refusal("run", "xnet", option, argument)
    assert message.startswith(f"{option} {argument}: ")
    assert phrase in message


def test_fidelity_goes_to_devices_that_have_none_of_their_own(simulate):
    result = simulate("xnet", {"acc.fidelity": "at"}, fidelity="lt")
    assert result["devices"]["acc"]["fidelity"] == "at"
    assert result["devices"]["traffic"]["fidelity"] == "lt"
    assert "acc keeps its own fidelity, at" in result["warnings"][0]
