"""A user's own model, from `pqvp new model` on."""

import json
import shlex
import shutil
import subprocess
from pathlib import Path

import pytest

import pqvp as api
from pqvp import load
from pqvp.base import locations

MODELS = Path(__file__).parent / "models"
CHECKOUT = Path(__file__).parents[2]


@pytest.fixture
def folder(pqvp, tmp_path):
    made = tmp_path / "my model"
    assert pqvp("new", "model", made).returncode == 0
    return made


def edit(file, old, new):
    text = file.read_text()
    assert old in text
    file.write_text(text.replace(old, new, 1))


def test_the_template_is_short_and_runs_every_workload_in_the_cycles_of_its_steps(simulate, folder):
    assert len((folder / "schoolbook.cpp").read_text().splitlines()) < 100
    for workload in ("polymul", "kem", "soc"):
        settings = {"workload.name": workload, "acc.lanes": 100}
        settings |= {} if workload == "polymul" else {"cpu.port": "private"}
        lt, at = (simulate(folder / "platform.yaml", settings, fidelity=f) for f in ("lt", "at"))
        acc = at["devices"]["acc"]
        assert at["verified"]
        assert acc["core_cycles"] == acc["jobs"] * (256 + 656 + 256) > 0
        assert acc["idle_lanes"] == acc["jobs"] * (65_600 - 65_536)
        assert lt["devices"]["acc"]["busy_cycles"] == acc["busy_cycles"]
        ours = simulate("xnet", {"workload.name": workload})
        assert workload == "soc" or at["workload"]["digest"] == ours["workload"]["digest"]


def test_its_parameters_are_listed_and_checked_as_ours_are(pqvp, refusal, folder):
    listed = pqvp("list", "schoolbook", "--plugin", folder / "schoolbook.cpp").stdout
    assert "lanes" in listed
    assert "idle_lanes" in listed
    message = refusal("run", folder / "platform.yaml", "--set", "acc.lane=2")
    assert message.endswith("did you mean lanes?")
    assert "has no RTL" in refusal("run", folder / "platform.yaml", "--fidelity", "rtl")
    assert pqvp("compare", folder / "platform.yaml").returncode == 0


@pytest.mark.parametrize("where", ["local", "dask"])
def test_an_edit_to_it_or_its_header_simulates_its_points_again(
    request, pqvp, folder, tmp_path, sabotaged_simulator, monkeypatch, where
):
    (folder / "depth.hpp").write_text("constexpr int depth = 0;\n")
    edit(folder / "schoolbook.cpp", "namespace {", '#include "depth.hpp"\nnamespace {')
    edit(folder / "schoolbook.cpp", "Cycles{cycles}", "Cycles{cycles + depth}")
    options = ["--jobs", 1]
    if where == "dask":
        options = ["--scheduler", request.getfixturevalue("dask_cluster")]
        # A worker does not have the user's folder.
        there, away = (shlex.quote(str(each)) for each in (folder, tmp_path / "away"))
        hidden = f'mv {there} {away}; real "$@"; status=$?; mv {away} {there}; exit $status'
        for name, value in sabotaged_simulator(hidden).items():
            monkeypatch.setenv(name, str(value))
    edit(folder / "study.yaml", "[64, 256, 1024]", "[64]")
    edit(folder / "study.yaml", "{platform: xnet, axes: {acc.beta: [1, 2]}}", "{platform: xnet}")
    if where == "dask":
        edit(folder / "study.yaml", "  x-net: {platform: xnet}\n", "")

    def sweep():
        done = pqvp("sweep", folder / "study.yaml", "--out", tmp_path / "out", *options)
        assert done.returncode == 0, done.stdout + done.stderr
        simulated = int(done.stdout.partition("Runs: ")[2].split()[0])
        return simulated, load(tmp_path / "out")["devices.acc.compute_cycles"][0] // 20

    assert sweep()[1] == 1024
    assert sweep() == (0, 1024)
    edit(folder / "depth.hpp", "0", "5")
    assert sweep() == (1, 1029)
    data = folder / "extra.txt"
    reads = f'[] {{ int extra = 0; std::ifstream("{data}") >> extra; return extra; }}()'
    edit(folder / "schoolbook.cpp", "cycles + depth", f"cycles + depth + {reads}")
    edit(folder / "schoolbook.cpp", "namespace {", "#include <fstream>\nnamespace {")
    data.write_text("1")
    assert sweep() == (1, 1030)
    assert sweep() == (0, 1030)
    data.write_text("20")
    assert sweep() == (1, 1049)


def test_a_report_sets_it_beside_xnet_and_explains_it(pqvp, folder):
    edit(folder / "study.yaml", "[64, 256, 1024]", "[4096]")
    edit(folder / "study.yaml", "[1, 2]", "[1]")
    assert pqvp("sweep", "study.yaml", "--out", "out", cwd=folder).returncode == 0
    said = " ".join(pqvp("report", folder / "out").stdout.split())
    assert "Best point: #1 schoolbook" in said
    assert "The bottleneck is the cores" in said
    page = (folder / "out/report.html").read_text()
    assert "x-net" in page
    assert "--set acc.enabled" not in page


def test_a_compile_error_names_the_file_and_line(pqvp, folder):
    source = folder / "schoolbook.cpp"
    line = source.read_text().partition("wipe();")[0].count("\n") + 1
    edit(source, "wipe();", "wipe_all();")
    done = pqvp("run", folder / "platform.yaml")
    assert done.returncode == 2
    assert f"{source}:{line}:" in done.stderr


def test_a_shared_object_runs_unless_it_is_for_another_version(simulate, refusal, folder):
    kit = locations.simulator().parents[1] / "share/pqvp/kit"
    flags = ["-std=c++20", "-shared", "-fPIC", f"-I{kit}"]
    subprocess.run(["g++", *flags, "schoolbook.cpp", "-o", "core.so"], cwd=folder, check=True)
    edit(folder / "platform.yaml", "schoolbook.cpp", "core.so")
    assert simulate(folder / "platform.yaml")["verified"]
    built = (folder / "core.so").read_bytes()
    (folder / "core.so").write_bytes(built.replace(b"for version 0.1", b"for version 0.0"))
    assert "core.so, which was built for pqvp 0.0" in refusal("run", folder / "platform.yaml")
    (folder / "core.so").write_bytes(built[:-1])
    assert "core.so: is cut off" in refusal("run", folder / "platform.yaml")


def test_a_source_may_be_saved_as_windows_does(simulate, folder):
    source = folder / "schoolbook.cpp"
    text = source.read_text().rstrip().replace("\n", "\r\n")
    source.write_bytes("// \r\n".encode("utf-8-sig") + f"// © me\r\n{text}".encode("latin-1"))
    assert simulate(folder / "platform.yaml")["verified"]


@pytest.mark.parametrize(
    ("old", "new", "phrase"),
    [
        ('registration("schoolbook")', 'registration("copma")', "a name that no other type has"),
        ('p.integer("lanes"', 'p.integer("fifo"', 'has a parameter "fifo"'),
        ("const Registration", "// const Registration", "adds no design"),
        ('"idle_lanes"', '"busy_cycles"', 'a name of its own, which "busy_cycles" is not'),
        ("0x100", "3", "0x100 or more"),
        ("{.ring = &ring, ", "{", "must name a ring"),
        ("{.ring = &ring, ", "{.ring = &ring, .rings = {pqvp_ring_at(9)}}; return {", "usual ring"),
    ],
)
def test_a_bad_registration_is_refused(refusal, folder, old, new, phrase):
    edit(folder / "schoolbook.cpp", old, new)
    assert phrase in refusal("run", folder / "platform.yaml")


def test_a_step_of_negative_cycles_fails(simulate, folder):
    edit(folder / "schoolbook.cpp", "Cycles{cycles}", "Cycles{-5}")
    assert "under 0 cycles" in simulate(folder / "platform.yaml", exit_status=1)["message"]


def test_it_may_print_and_refuse_values(simulate, folder):
    body = '{ std::printf("{"); if (lanes_ == 3) throw InputError("lanes", "is odd"); }'
    edit(folder / "schoolbook.cpp", "lanes_(config.lanes) {}", f"lanes_(config.lanes) {body}")
    assert simulate(folder / "platform.yaml")["verified"]
    done = api.sweep({"platform": str(folder / "platform.yaml"), "axes": {"acc.lanes": [2, 3]}})
    assert list(done["status"]) == ["ok", "impossible"]


def test_a_list_adds_to_the_inherited_one_and_replaces_a_namesake(simulate, folder):
    source = (folder / "schoolbook.cpp").read_text()
    (folder / "v2").mkdir()
    (folder / "v2/schoolbook.cpp").write_text(source.replace("lanes = 64", "lanes = 128"))
    other = MODELS / "any_layout.cpp"
    (folder / "v2/more.yaml").write_text(f"extends: ../platform.yaml\nplugins: ['{other}']\n")
    assert simulate(folder / "v2/more.yaml")["config"]["devices"]["acc"]["lanes"] == 64
    both = {"plugins": [str(folder / "v2/schoolbook.cpp"), str(other)]}
    assert simulate(folder / "platform.yaml", both)["config"]["devices"]["acc"]["lanes"] == 128


def test_a_type_without_its_plugin_and_a_missing_plugin_are_refused(refusal, folder):
    (folder / "schoolbook.cpp").unlink()
    assert "schoolbook.cpp" in refusal("run", folder / "platform.yaml")
    edit(folder / "platform.yaml", "plugins:", "# plugins:")
    assert "schoolbook" in refusal("run", folder / "platform.yaml")


def test_a_wrong_model_fails_every_workload(simulate, folder):
    edit(folder / "schoolbook.cpp", "co_yield compute", "job.out[9] ^= 4;\n    co_yield compute")
    for workload in ("polymul", "kem", "soc"):
        result = simulate(folder / "platform.yaml", {"workload.name": workload}, exit_status=1)
        assert result["status"] == "wrong_result"


@pytest.fixture(scope="module")
def any_layout(tmp_path_factory):
    file = tmp_path_factory.mktemp("layouts") / "platform.yaml"
    plugins = json.dumps([str(MODELS / "any_layout.cpp")])
    file.write_text(f"extends: xnet\nplugins: {plugins}\ndevices: {{acc: {{type: any}}}}\n")
    return file


@pytest.mark.parametrize("scheme", ["saber", "ntruhps2048509", "mlkem512", "brlwe256"])
@pytest.mark.parametrize("layout", range(8))
def test_the_firmware_follows_any_layout(simulate, any_layout, scheme, layout):
    flags = ("takes_addend", "large_top_first", "product_top_first")
    settings = {f"acc.{flag}": bool(layout >> bit & 1) for bit, flag in enumerate(flags)}
    work = {"workload.name": "kem", "workload.scheme": scheme, "workload.baseline": False}
    result = simulate(any_layout, settings | work | {"workload.jobs": 1}, fidelity="lt")
    assert result["verified"]
    assert result["devices"]["acc"]["jobs"] > 0


def test_a_model_runs_as_the_rtl_beside_it(pqvp, simulate, tmp_path):
    """COPMA's model and RTL, copied out of the tree under other names."""
    folder = tmp_path / "my model"
    shutil.copytree(CHECKOUT / "rtl-bridge/rtl/copma", folder / "copma")
    header, source = (
        (CHECKOUT / f"models/accelerators/copma/copma.{end}").read_text() for end in ("hpp", "cpp")
    )
    source = source.replace('#include "models/accelerators/copma/copma.hpp"', header)
    source = source.replace(".design = 2", ".design = 0x100")
    source = source.replace('"copma",', '"mine",', 1)
    (folder / "mine.cpp").write_text(source.replace("Copma", "Mine").replace("#pragma once", ""))
    file = folder / "platform.yaml"
    file.write_text("extends: copma\nplugins: [mine.cpp]\ndevices: {acc: {type: mine}}\n")
    at, rtl = (simulate(file, fidelity=each) for each in ("at", "rtl"))
    assert rtl["devices"]["acc"] == at["devices"]["acc"] | {"fidelity": "rtl"}

    edit(folder / "copma/pqvp_copma_core.sv", "endmodule", "endmodul")
    done = pqvp("run", file, "--fidelity", "rtl")
    assert done.returncode == 2
    assert str(folder / "copma/pqvp_copma_core.sv") in done.stderr


def test_a_shared_object_that_began_as_one_of_ours_runs_its_own_code(simulate, tmp_path):
    source = (CHECKOUT / "models/accelerators/copma/copma.cpp").read_text()
    source = source.replace('"copma",', '"mine",', 1)
    source = source.replace(".design = 2", ".design = 0x100")
    (tmp_path / "mine.cpp").write_text(source)
    edit(tmp_path / "mine.cpp", "co_yield compute(", "co_yield compute(Cycles{1000} + ")
    flags = ["-std=c++20", "-shared", "-fPIC", f"-I{CHECKOUT}"]
    subprocess.run(["g++", *flags, "mine.cpp", "-o", "mine.so"], cwd=tmp_path, check=True)
    mine = simulate("copma", {"plugins": tmp_path / "mine.so", "acc.type": "mine"})
    assert mine["devices"]["acc"]["compute_cycles"] == 8 * (1024 + 1000)
