"""`pqvp diff`: the settings and figures in which two results differ."""

import copy
import json
import re

import pytest

from pqvp import cli

IMPOSSIBLE = {"format": 1, "status": "impossible", "message": "acc.v is 48", "verified": False}


@pytest.fixture(scope="module")
def plain(simulate):
    return simulate("xnet")


@pytest.fixture
def diff(tmp_path, capsys, monkeypatch):
    """Gives the lines that are printed, each as its cells."""
    monkeypatch.setattr("signal.signal", lambda *_: None)
    monkeypatch.setenv("COLUMNS", "200")

    def run(first, second):
        files = [tmp_path / "a.json", tmp_path / "b.json"]
        for file, data in zip(files, (first, second), strict=True):
            file.write_text(json.dumps(data))
        assert cli.main(["diff", *map(str, files)]) == 0
        return [re.split(r" {2,}", line) for line in capsys.readouterr().out.splitlines()[2:]]

    return run


def table(lines, heading):
    start = next(index for index, line in enumerate(lines) if line[0] == heading) + 2
    return lines[start : [*lines, [""]].index([""], start)]


def test_host_times_alone_leave_two_results_equal(diff, plain):
    other = plain | {"host": {"simulate_s": 99.0}}
    assert diff(plain, other) == [["The two results are equal, apart from host times."]]


def test_settings_are_as_a_user_writes_them_and_lead_from_one_to_the_other(diff, plain, simulate):
    changes = {"clocks.core": "400 MHz", "acc.fifo": "1 KiB", "ram.latency": "20"}
    changes |= {"clocks.slow": "50 MHz", "rom.type": "memory", "rom.base": "0x0"}
    changes |= {"rom.size": "4 KiB", "acc.clock": "slow", "acc.unified": "true"}
    changes |= {"rom.clock": "sys"}
    other = simulate("xnet", changes)
    lines = diff(plain, other)
    rows = {key: (first, second) for key, first, second in table(lines, "setting")}
    assert {key: second for key, (_, second) in rows.items()} == changes
    assert rows["clocks.core"][0] == "250 MHz"
    assert rows["rom.type"][0] == rows["clocks.slow"][0] == "absent"
    before, after = int(plain["time_ns"]), int(other["time_ns"])
    change = [f"{after - before:+,}", f"{after / before - 1:+.2%}"]
    assert table(lines, "figure")[0] == ["time_ns", f"{before:,}", f"{after:,}", *change]
    assert ["devices.rom.row_hits", "absent", "0"] in lines
    assert not any(line[0].startswith("host") or "work" in line[0].split() for line in lines)


def test_figures_that_differ_never_read_as_equal(diff, plain):
    first, second = (plain | {"bus": {"utilisation": each}} for each in (0.5000001, 0.5000002))
    lines = diff(first, second)
    assert ["No setting differs."] in lines
    assert lines[-1][:3] == ["bus.utilisation", "0.5000001", "0.5000002"]


def test_a_failure_is_given_with_its_message_and_warnings(diff, plain, simulate):
    late = simulate("xnet", {"simulation.max_time": "1 us"}, exit_status=3)
    lines = diff(plain | {"warnings": ["of both", "of one"]}, late | {"warnings": ["of both"]})
    assert table(lines, "outcome") == [
        ["status", "ok", "time_limit"],
        ["verified", "true", "false"],
    ]
    assert [f"B says: {late['message']}"] in lines
    assert [line for line in lines if "warns" in line[0]] == [["Only A warns: of one"]]
    assert "only part of a run" in lines[0][0]


def test_a_point_that_never_ran_has_absent_figures(diff, plain):
    lines = diff(IMPOSSIBLE, plain)
    assert ["A says: acc.v is 48"] in lines
    assert {line[1] for line in table(lines, "figure")} == {"absent"}


def test_edited_rtl_firmware_manifests_and_scripts_are_named(diff, plain):
    def with_files(folder, digit, width, steps):
        data = copy.deepcopy(plain)
        data["config"]["devices"]["block"] = {"type": "rtl", "manifest": f"{folder}/m.yaml"}
        data["config"]["workload"] = {"name": "registers", "script": "/s.yaml"}
        numbered = [
            {"place": f"s.yaml:{width + n}", "offset": each} for n, each in enumerate(steps)
        ]
        data["config"]["documents"] = {
            f"{folder}/m.yaml": {"top": "block", "parameters": {"Width": str(width)}},
            "/s.yaml": {"steps": numbered},
        }
        data["provenance"] |= {"rtl": {"block": digit * 32}, "elf": digit * 64}
        return data

    lines = diff(with_files("/a", "1", 8, [0, 4, 8]), with_files("/b", "2", 16, [0, 12, 4, 8]))
    assert table(lines, "setting") == [["block.manifest", "/a/m.yaml", "/b/m.yaml"]]
    assert table(lines, "in a manifest or script") == [
        ["block.manifest: parameters.Width", "8", "16"],
        ["workload.script: steps, how many", "3", "4"],
        ["workload.script: steps.1.offset", "4", "12"],
    ]
    assert table(lines, "version or hash") == [
        [key, "1" * 16, "2" * 16] for key in ("provenance.rtl.block", "provenance.elf")
    ]
    assert ["No figure differs."] in lines


def test_the_order_of_the_devices_is_a_setting(diff, plain):
    other = copy.deepcopy(plain)
    other["config"]["devices"] = dict(reversed(plain["config"]["devices"].items()))
    assert table(diff(plain, other), "setting") == [
        ["order of the devices", "cpu, ram, acc, traffic", "traffic, acc, ram, cpu"]
    ]


def test_a_profile_is_compared_by_function_and_not_by_rank(diff, plain):
    first, second = (
        plain | {"firmware": {"profile": [{"function": name, "cycles": n} for name, n in each]}}
        for each in ([("f", 9), ("g", 5)], [("g", 20), ("f", 9)])
    )
    assert diff(first, second)[-2][0].startswith("─")
    assert diff(first, second)[-1] == ["firmware.profile.g.cycles", "5", "20", "+15", "+300.00%"]


@pytest.mark.parametrize(
    ("text", "phrase"),
    [
        ("format: 1\n", "b.json:1: is not JSON"),
        ("[1, 2]", "b.json: is no result"),
        ('{"format": 1, "status": "ok", "fidelities": {}}', "name lt.json, at.json or rtl.json"),
        ('{"format": 1, "axes": {}}', "name a file in its points/"),
        (json.dumps(IMPOSSIBLE | {"format": 2}), "reads only format 1"),
        (json.dumps(IMPOSSIBLE | {"config": {"clocks": 7}}), "is not as pqvp writes a result"),
    ],
)
def test_a_file_that_is_no_result_is_refused(refusal, platform, text, phrase):
    platform(json.dumps(IMPOSSIBLE), "a.json")
    platform(text, "b.json")
    assert phrase in refusal("diff", "a.json", "b.json")


def test_it_loads_no_slow_library(pqvp, platform, plain):
    file = platform(json.dumps(plain), "a.json")
    done = pqvp("diff", file, file, env={"PYTHONPROFILEIMPORTTIME": 1})
    assert "pqvp.diff.stored" in done.stderr
    assert not re.search("pandas|matplotlib|numpy", done.stderr)


@pytest.mark.parametrize(
    ("settings", "phrases"),
    [
        ({"workload.jobs": 3}, ["compare rates and not totals", "(8 jobs)", "(3 jobs)"]),
        ({"acc.ring": "kyber768"}, ["no figure says which is better", "saber", "kyber768"]),
    ],
)
def test_different_work_is_pointed_out(diff, plain, simulate, settings, phrases):
    [said] = diff(plain, simulate("xnet", settings))[0]
    assert all(phrase in said for phrase in ["They did different work", *phrases])
