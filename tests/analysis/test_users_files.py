"""pqvp replaces or deletes only files that it wrote."""

import hashlib
import json
import shutil
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import pytest

import pqvp as api
from pqvp.base import outputs, ownership
from pqvp.base.errors import InputError
from pqvp.cli import main
from pqvp.report.files import read_findings
from pqvp.running import files_read

RELEASED = Path(__file__).parents[1] / "released"
MINE = b"the user's own"
STUDY = {"platform": "copma", "set": {"workload.jobs": 1}, "axes": {"acc.v": [8, 16]}}

pytestmark = pytest.mark.filterwarnings("error:pqvp did not write")


@pytest.fixture
def here(tmp_path, monkeypatch):
    """An empty folder to work in, and an empty cache elsewhere."""
    monkeypatch.setenv("PQVP_CACHE", str(tmp_path / "cache"))
    (tmp_path / "work").mkdir()
    monkeypatch.chdir(tmp_path / "work")
    return tmp_path / "work"


@pytest.fixture
def command(pqvp, here):
    def run(line, exit_status=0, env=None):
        done = pqvp(*line.split(), env=env)
        assert done.returncode == exit_status, done.stderr
        return done.stderr

    return run


def put(*names, content=MINE):
    for path in map(Path, names):
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content)


def holding(content=MINE):
    files = (path for path in Path().rglob("*") if path.is_file())
    return sorted(str(path) for path in files if path.read_bytes() == content)


def listing(folder="."):
    return sorted(path.name for path in Path(folder).iterdir())


def kept():
    return sorted(map(str, Path().rglob("*.edited-*")))


def test_a_run_leaves_a_users_plot_and_removes_its_own(command):
    put("d/kem.png")
    outputs.fill_folder(Path("d"), {"kem.svg": b"an earlier run's"})
    command("run xnet --out d")
    assert holding() == ["d/kem.png"]
    assert listing("d") == [".pqvp-files", "kem.png", "result.json"]


def test_a_failing_comparison_leaves_a_users_files(command):
    put("d/time.png", "d/rtl.json", "d/kem.svg", "d/lt.json")
    Path("d/traffic.png").touch()
    said = command("compare xnet --fidelity lt,at --max-time 1us --out d", exit_status=3)
    assert holding() == ["d/kem.svg", "d/lt.edited-1.json", "d/rtl.json", "d/time.png"]
    assert Path("d/traffic.png").exists()
    assert "warning: pqvp did not write d/lt.json" in said
    assert json.loads(Path("d/lt.json").read_text())["status"] == "time_limit"


def test_every_output_of_a_run_keeps_a_users_file_once(command, here):
    line = "run xnet --json r.json --out d --trace t --set workload.output=p.json"
    names = ["d/result.json", "p.json", "r.json", "t/timeline.pftrace"]
    copies = [name.replace(".", ".edited-1.") for name in names]
    put(*names)
    command(f"{line} --set acc.base=0x80000000", exit_status=2)
    assert holding() == names
    said = command(line)
    assert holding() == copies
    assert all(copy in said for copy in copies)
    assert "kept" not in command(f"{line} --set workload.jobs=3")
    assert kept() == copies
    assert len(json.loads(Path("p.json").read_text())) == 3
    result = json.loads(Path("r.json").read_text())
    assert result["config"]["workload"]["output"] == str(here / "p.json")
    assert sorted(map(str, Path().rglob(".*"))) == ["d/.pqvp-files", "t/.pqvp-files"]


def test_waves_keep_a_users_file(pqvp, tmp_path):
    (tmp_path / "block.fst").write_bytes(MINE)
    for _ in range(2):
        assert pqvp("run", RELEASED / "rtl/platform.yaml", "--trace", tmp_path).returncode == 0
    assert [file.read_bytes() for file in tmp_path.glob("*.edited-*")] == [MINE]
    assert (tmp_path / "block.fst").stat().st_size > 1000


def test_a_killed_simulators_trace_is_still_ours(command, sabotaged_simulator):
    env = sabotaged_simulator('echo cut >"$4/timeline.pftrace"; kill -KILL $$')
    put("t/timeline.pftrace")
    command("run xnet --trace t", exit_status=1, env=env)
    assert holding(b"cut\n") == ["t/timeline.pftrace"]
    command("run xnet --trace t")
    assert kept() == holding() == ["t/timeline.edited-1.pftrace"]


def test_known_answers_keep_a_users_file(command):
    put("in.req", content=b"count = 0\nseed = " + b"00" * 48 + b"\n")
    put("out.rsp")
    assert "out.edited-1.rsp" in command("kat xnet lightsaber in.req --fidelity lt --write out.rsp")
    assert holding() == ["out.edited-1.rsp"]


def test_python_gets_a_warning(here):
    put("p.json")
    with pytest.warns(UserWarning, match=r"kept as .*p\.edited-1\.json"):
        api.run("xnet", {"workload.output": "p.json"})
    assert holding() == ["p.edited-1.json"]


@pytest.mark.parametrize(
    "line",
    [
        "run xnet --json late.json",
        "run xnet --set workload.output=late.json",
        "run xnet --trace .",
        "compare xnet --fidelity lt --out .",
    ],
)
def test_an_input_that_only_the_run_shows_is_refused(here, monkeypatch, capsys, line):
    names = ["late.json", "lt.json", "timeline.pftrace"]
    put(*names)
    monkeypatch.setattr(files_read, "of_result", lambda *_: [here / name for name in names])
    for side_effect in ("signal.signal", "gc.set_threshold", "pqvp.base.ownership.tell"):
        monkeypatch.setattr(side_effect, lambda *_: None)
    assert main(line.split()) == 2
    assert "is an input of this run" in capsys.readouterr().err
    assert holding() == listing() == names


@pytest.mark.parametrize("write", [outputs.write_file, outputs.write_in_folder])
def test_our_file_is_the_users_once_it_is_edited(here, write):
    file = Path("r.txt")
    for number in (1, 2):
        write(file, b"first")
        write(file, b"second")
        file.write_bytes(b"secont")
        ownership.remove(file)
        with pytest.warns(UserWarning, match=f"kept as r.edited-{number}.txt"):
            write(file, b"third")
    assert holding(b"secont") == kept() == ["r.edited-1.txt", "r.edited-2.txt"]


@pytest.mark.parametrize("content", [b"", b"new"])
def test_an_empty_or_equal_file_needs_no_proof(here, content):
    put("r.txt", content=content)
    outputs.write_file(Path("r.txt"), b"new")
    assert listing() == holding(b"new") == ["r.txt"]


def test_either_record_is_proof_and_a_folders_moves_with_it(here):
    Path("d").mkdir()
    outputs.write_file(Path("d/a"), b"1")
    outputs.write_in_folder(Path("d/a"), b"2")
    Path("d").rename("e")
    outputs.write_file(Path("e/a"), b"3")
    assert kept() == []


def test_a_link_to_a_users_file_is_moved_and_not_the_file(here):
    put("thesis/figure.png")
    Path("kem.png").symlink_to("thesis/figure.png")
    with pytest.warns(UserWarning, match="kept as"):
        outputs.fill_folder(Path(), {"kem.png": b"plot"})
    assert holding() == ["kem.edited-1.png", "thesis/figure.png"]


def test_a_users_file_under_the_records_name_stays(here):
    put(".pqvp-files")
    for content in (b"1", b"2"):
        outputs.fill_folder(Path(), {"a": content})
    assert (holding(), kept()) == ([".pqvp-files"], [])


def test_a_cache_that_cannot_be_written_fails_nothing(command):
    for _ in range(2):
        assert command("run xnet --json r.json", env={"PQVP_CACHE": "/dev/null/cache"}) == ""
    assert listing() == ["r.json"]


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ('"time_ns": 28415.0', '"time_ns": 28000.0'),
        ('"format": 1,', '"format": 1,\n  "note": "for the review",'),
        ('"format": 1,', '"format":  1,'),
    ],
    ids=["figure", "key", "layout"],
)
def test_a_result_with_no_record_is_replaced_only_by_the_same_figures(here, old, new):
    text = (RELEASED / "result.json").read_text()
    rerun = json.loads(text) | {"new": 1}
    rerun["host"] = dict.fromkeys(rerun["host"], 1)
    put("same.json", content=text.encode())
    outputs.write_json(Path("same.json"), rerun)
    put("edited.json", content=text.replace(old, new, 1).encode())
    with pytest.warns(UserWarning, match="kept as"):
        outputs.write_json(Path("edited.json"), rerun)
    assert kept() == ["edited.edited-1.json"]


@pytest.mark.parametrize("write", [outputs.write_file, outputs.write_in_folder])
def test_parallel_commands_keep_each_others_records(here, write):
    files = [here / f"{number}.txt" for number in range(300)]
    with ProcessPoolExecutor(4) as pool:
        for content in (b"1", b"2"):
            list(pool.map(write, files, [content] * len(files)))
    assert kept() == []
    assert all(map(ownership.owns, files))


def test_a_sweep_keeps_each_users_file_in_its_folder(here):
    point = api.sweep(STUDY, "out")["point"][0]
    drafts = ["out/.pqvp-notes.tmp", "out/.pqvp-table.tmp", f"out/points/.pqvp-{'0' * 64}-1.tmp"]
    stay = [*drafts, "out/.pqvp-lock", "out/points/notes.json", "out/report.html"]
    wanted = [f"out/points/{name}" for name in (f"{point}.json", "previous.csv", "table.csv")]
    put(*stay, *wanted)
    put(f"out/points/.pqvp-{hashlib.sha256(b'left').hexdigest()}-1.tmp", content=b"left")
    summary = Path("out/sweep.json")
    summary.write_text(summary.read_text().replace('"study"', '"My title"'))
    with pytest.warns(UserWarning, match="kept as") as said:
        assert list(api.sweep(STUDY, "out")["status"]) == ["ok", "ok"]
    assert len(said) == 4
    assert holding() == sorted([*stay, *(n.replace(".", ".edited-1.") for n in wanted)])
    assert "My title" in Path("out/sweep.edited-1.json").read_text()
    assert holding(b"left") == []


def test_a_sweep_that_writes_no_table_moves_none(here):
    api.sweep(STUDY, "out")
    put("out/results.csv", "out/points/previous.csv")
    with pytest.raises(InputError, match="busy_cycle"):
        api.sweep(STUDY | {"objectives": {"devices.acc.busy_cycle": "min"}}, "out")
    assert holding() == ["out/points/previous.csv", "out/results.csv"]


def test_a_released_sweep_that_was_killed_resumes_with_no_copy(here):
    shutil.copytree(RELEASED / "sweep", "out")
    Path("out/results.csv").rename("out/points/previous.csv")
    summary = {"format": 1, "kind": "pqvp sweep", "complete": False}
    Path("out/sweep.json").write_text(json.dumps(summary, indent=2) + "\n")
    api.sweep(STUDY, "out")
    assert (kept(), Path("out/points/previous.csv").exists()) == ([], False)


def test_a_note_in_a_released_sweeps_summary_is_kept(here):
    summary = shutil.copytree(RELEASED / "sweep", Path("out")) / "sweep.json"
    summary.write_text(summary.read_text().replace('"description": "', '"description": "A note'))
    with pytest.warns(UserWarning, match="kept as"):
        api.sweep(RELEASED / "study.yaml", "out")
    assert "A note" in Path("out/sweep.edited-1.json").read_text()


def test_a_report_passes_over_a_kept_copy(command):
    Path("runs").mkdir()
    command("run lfsr --json runs/a.json", env={"PQVP_CACHE": "../lost"})
    command("run lfsr --set ram.latency=40 --json runs/a.json")
    assert kept() == ["runs/a.edited-1.json"]
    assert len(read_findings(Path("runs")).points) == 1


def test_a_released_sweeps_edited_table_is_kept(here):
    shutil.copytree(RELEASED / "sweep", "out")
    put("out/results.csv")
    with pytest.warns(UserWarning, match="kept as"):
        api.sweep(RELEASED / "study.yaml", "out")
    assert holding() == kept() == ["out/results.edited-1.csv"]


@pytest.mark.parametrize(
    "files",
    [
        {"out/results.csv": "platform: copma"},
        {"s.yaml": "platform: out/results.csv", "out/results.csv": "extends: copma"},
        {
            "s.yaml": "platform: copma\naxes: {workload.input: [a.json, out/points/table.csv]}",
            "out/points/table.csv": "[]",
        },
    ],
    ids=["study", "platform", "operands"],
)
def test_a_studys_input_in_its_folder_is_refused(here, files):
    shutil.copytree(RELEASED / "sweep", "out")
    for name, text in files.items():
        Path(name).write_text(text)
    with pytest.raises(InputError, match="is an input"):
        api.sweep(next(iter(files)), "out")
    assert {name: Path(name).read_text() for name in files} == files
