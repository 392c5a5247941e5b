"""Each limit of docs/reference/limits.md that the Python side keeps, at its edge and past it."""

import itertools
import os
import shutil
import subprocess
import sys
from types import SimpleNamespace

import pytest

import pqvp as api
from pqvp.base import units
from pqvp.base.errors import InputError, Place
from pqvp.inputs.document import read_document
from pqvp.inputs.own_rtl.manifest import read_core_manifest, read_manifest
from pqvp.inputs.own_rtl.script import read_script
from pqvp.inputs.platforms import load_platform, with_plugin_files
from pqvp.kat.acvp_file import read_vector_set
from pqvp.kat.rsp_file import read_records
from pqvp.report.files import read_findings
from pqvp.running import simulator
from pqvp.running.identity import check_input
from pqvp.silicon import liberty
from pqvp.silicon.targets import Asic
from pqvp.sweeps.plan import Plan
from pqvp.sweeps.study import read_study

KIB, MIB, GIB = 2**10, 2**20, 2**30
BLOCK = "top: a\nfiles: a.sv\nclock: clk\nreset: {port: r, active: low}\nslave: {protocol: apb}\n"


def yaml(text_of):
    return lambda write, n: read_document(write(text_of(n)))


def vectors(text_of):
    return lambda write, n: read_records(write(""), text_of(n), {})


def acvp(tests_of):
    around = '{{"testGroups": [{{"tgId": 1, "tests": [{}]}}]}}'
    return lambda write, n: read_vector_set(write(""), around.format(", ".join(tests_of(n))))


def script(step_of):
    return lambda write, n: read_script(write(f"steps: [{step_of(n)}]"))


def study(axes_of):
    def plan(write, n):
        return Plan(read_study(write(f"platform: copma\naxes: {axes_of(n)}")), simulator.describe())

    return plan


def lists(texts_of):
    """The manifest names 0.f."""

    def read(write, n):
        write("", "a.sv")
        for number, text in enumerate(texts_of(n)):
            write(text, f"{number}.f")
        read_core_manifest(write("top: a\nfiles: a.sv\nfile_list: 0.f\n"), simulator.describe())

    return read


def chain(write, n):
    files = [write(f"extends: {k - 1}.yaml" if k else "format: 1", f"{k}.yaml") for k in range(n)]
    load_platform(str(files[-1]), simulator.describe())


def sparse(path, size):
    path.touch()
    os.truncate(path, size)
    return path


def source(write, n):
    sparse(write("", "a.sv"), n)
    read_core_manifest(write("top: a\nfiles: a.sv\n"), simulator.describe())


def driver(write, n):
    write("", "a.sv")
    sparse(write(" " * 100, "a.c"), n)
    read_manifest(write(f"{BLOCK}driver: a.c\n"), simulator.describe())


def plugins(*files):
    """Compiles and loads nothing."""
    with_plugin_files(SimpleNamespace(with_plugins=lambda _: None), files)


def plugin(start):
    return lambda write, n: plugins(sparse(write(start, "a"), n))


def libraries(files_of):
    return lambda write, n: liberty.check_files(files_of(write, n), Place(str(write(""))))


def nested(levels, inner="x"):
    return "[" * levels + inner + "]" * levels


def aliased(values):
    """A list of 99 lists of 100 values each, with their own, and then single values."""
    return f"[&a [{'x, ' * 99}], {'*a, ' * 98}{'x, ' * (values - 9901)}]"


# What is read for a size n, the limit, and the message's words for it.
EDGES = {
    "YAML bytes": (yaml(lambda n: "#" * n), 256 * KIB, "256 KiB"),
    "YAML values": (yaml(aliased), 10_000, "10,000 values"),
    "YAML nesting": (yaml(nested), 16, "16 levels"),
    "nesting by alias": (yaml(lambda n: f"[&a {nested(8)}, {nested(n - 9, '*a')}]"), 16, "16 lev"),
    "extends": (chain, 32, "32 files"),
    "a fill": (script(lambda n: f"fill: {{address: 0, value: 0, size: {n}}}"), GIB, "to 1 GiB"),
    "a wait": (script(lambda n: f"wait: {n} ns"), 10**12, "to 1000 s"),
    "lists": (lists(lambda n: ["-f 1.f\n" * (n - 1), ""]), 1000, "1,000 lists"),
    "nested lists": (lists(lambda n: [*(f"-f {k}.f" for k in range(1, n)), ""]), 16, "16 lists"),
    "words in lists": (lists(lambda n: ["-sv\n" * n]), 10_000, "10,000 names"),
    "bytes in lists": (lists(lambda n: ["-f 1.f", "#" * (n - 6)]), MIB, "1 MiB of lists"),
    "a source": (source, 64 * MIB, "64 MiB"),
    "a driver": (driver, 16 * MIB, "16 MiB"),
    "a plug-in's source": (plugin(" " * 100), 16 * MIB, "16 MiB"),
    "a shared object": (plugin("\x7fELF\2"), 256 * MIB, "256 MiB"),
    "Liberty bytes": (
        libraries(lambda write, n: [sparse(write("", "a"), n)]),
        256 * MIB,
        "256 MiB",
    ),
    "Liberty files": (libraries(lambda write, n: [write("")] * n), 64, "limit of 64"),
    "Liberty nesting": (
        lambda write, n: liberty.parse(write(""), "library (a) {" * n + "}" * n),
        16,
        "16 levels",
    ),
    "a range": (study(lambda n: f"{{seed: {{from: 1, to: {n}}}}}"), 100_000, "of 100,000"),
    "a point's file": (lambda write, n: check_input(sparse(write(""), n)), 256 * MIB, "256 MiB"),
    "records": (vectors(lambda n: "count = 0\n" * n), 10_000, "10,000 records"),
    "ACVP's tests": (
        acvp(lambda n: (f'{{"tcId": {k}}}' for k in range(n))),
        10_000,
        "10,000 tests",
    ),
    "ACVP's values": (
        acvp(lambda n: [f'{{"tcId": 1, "a": [{"0," * (n - 9)}0]}}']),
        10**6,
        "0 values",
    ),
    "lines": (vectors(lambda n: "count = 0" + "\n" * n), 1_000_000, "1,000,000 lines"),
    "a line": (vectors(lambda n: "count = 0".ljust(n)), MIB, "1,048,576 characters"),
}


@pytest.mark.parametrize("edge", EDGES)
def test_a_limit_is_exact(platform, tmp_path, edge):
    read, limit, words = EDGES[edge]
    read(platform, limit)
    with pytest.raises(InputError, match=words) as error:
        read(platform, limit + 1)
    assert str(error.value).startswith(str(tmp_path))


def test_plugins_have_a_limit(platform, refusal):
    names = [f"{k}.cpp" for k in range(65)]
    plugins(*names[:64])
    message = refusal("run", platform(f"extends: xnet\nplugins: {names}"))
    assert "soc.yaml:2: 65 files pass the limit of 64 plug-ins" in message


def test_a_number_has_a_limit_of_digits():
    assert units.parse_integer("9" * 41) == 10**41 - 1
    with pytest.raises(units.UnitError, match="41 digits"):
        units.parse_integer("9" * 42)


def test_merge_keys_cannot_multiply_a_file(platform):
    lines = (f"a{n}: &a{n} {{<<: [*a{n - 1}, *a{n - 1}], k{n}: 1}}\n" for n in range(1, 99))
    with pytest.raises(InputError, match="limit of 10,000 values"):
        read_document(platform("a0: &a0 {k: 1}\n" + "".join(lines)))
    with pytest.raises(InputError, match=r"\*a needs a complete value"):
        read_document(platform("a: &a {<<: *a}"))


@pytest.mark.parametrize("value", ["&a [*a, *a]", "[" * 100_000], ids=["aliases", "nesting"])
def test_a_setting_is_not_yaml(refusal, value):
    message = refusal("run", "xnet", "--set", f"workload.rings={value}")
    assert "but polymul needs" in message
    assert len(message) < 1000


def test_a_study_from_python_has_limits():
    circle = {"platform": "copma"}
    circle["set"] = circle
    with pytest.raises(InputError, match="limit of 16 levels"):
        api.sweep(circle)
    with pytest.raises(InputError, match="limit of 200,000 values"):
        api.sweep({"platform": "copma", "seed": itertools.count()})


ODD_FILES = {
    "endless": lambda path: path.symlink_to("/dev/zero"),
    "pipe": os.mkfifo,
    "folder": os.mkdir,
    "huge": lambda path: sparse(path, 64 * GIB),
}
CAUSES = {
    "endless": ("passes the limit of", "is not a file", "a pipe or a device"),
    "pipe": ("is a pipe", "is not a file"),
    "folder": ("is a folder", "is not a file"),
    "huge": ("passes the limit of",),
}
FILES = {
    "child.yaml": "extends: odd",
    "core.yaml": "top: a\nfiles: odd",
    "listed.yaml": "top: a\nfile_list: odd",
    "block.yaml": f"{BLOCK}driver: odd.c",
    "a.sv": "",
    "prompt.json": '{"testGroups": [{"tgId": 1, "tests": [{"tcId": 1}]}]}',
    "study.yaml": "platform: copma\nset: {workload.input: odd}",
}
READERS = {
    "platform": "run odd",
    "extended platform": "run child.yaml",
    "manifest": "run xnet --set acc.core_rtl=odd",
    "source": "run xnet --set acc.core_rtl=core.yaml",
    "list": "run xnet --set acc.core_rtl=listed.yaml",
    "script": "run xnet --workload registers --set workload.script=odd",
    "study": "sweep odd --out new",
    "point's file": "sweep study.yaml --out new",
    "vectors": "kat xnet saber odd",
    "expected results": "kat xnet mlkem512 prompt.json --expected odd",
    "plug-in": "run xnet --set plugins=odd",
    "listed plug-in": "list --plugin odd",
    "driver": "run xnet --set acc.type=rtl --set acc.manifest=block.yaml",
}


@pytest.mark.parametrize("kind", ODD_FILES)
@pytest.mark.parametrize("reader", READERS)
def test_what_is_no_ordinary_file_is_refused(refusal, platform, tmp_path, reader, kind):
    for name, text in FILES.items():
        platform(text, name)
    ODD_FILES[kind](tmp_path / "odd")
    (tmp_path / "odd.c").symlink_to("odd")
    message = refusal(*READERS[reader].split())
    assert "odd" in message
    assert any(cause in message for cause in CAUSES[kind])


@pytest.mark.parametrize("kind", ODD_FILES)
def test_an_odd_cell_library_is_refused(platform, tmp_path, kind):
    ODD_FILES[kind](tmp_path / "odd")
    config = simulator.configure(str(platform("extends: xnet\ntechnology: {liberty: odd}")))
    with pytest.raises(InputError, match=f"odd: .*({'|'.join(CAUSES[kind])})"):
        Asic.of(config)


@pytest.mark.parametrize(
    ("command", "content", "words"),
    [
        (READERS["plug-in"], "int a;".encode("utf-16"), "odd: is not UTF-8"),
        (READERS["driver"], "int a;".encode("utf-16"), "odd.c: is not UTF-8"),
        ("kat xnet mlkem512 odd --expected prompt.json", "", "odd:1: is not JSON"),
    ],
)
def test_a_badly_saved_file_is_refused_in_one_line(refusal, platform, command, content, words):
    for name, text in (FILES | {"odd": content, "odd.c": content}).items():
        platform(text, name)
    assert words in refusal(*command.split())


@pytest.fixture(scope="module")
def swept(tmp_path_factory):
    folder = tmp_path_factory.mktemp("swept")
    api.sweep({"platform": "copma"}, folder)
    return folder


@pytest.mark.parametrize("kind", ODD_FILES)
@pytest.mark.parametrize("pattern", ["sweep.json", "points/table.csv", "points/*.json"])
def test_an_odd_file_in_a_sweeps_folder_is_refused(swept, tmp_path, monkeypatch, pattern, kind):
    monkeypatch.setattr("pqvp.sweeps.folder.MAX_TABLE_BYTES", MIB)
    [file] = shutil.copytree(swept, tmp_path / "out").glob(pattern)
    file.unlink()
    ODD_FILES[kind](file)
    with pytest.raises(InputError, match="|".join(CAUSES[kind])) as error:
        read_findings(tmp_path / "out")
    assert str(error.value).startswith(f"{file}: ")


def test_a_result_that_is_nested_too_deeply_is_refused(platform, tmp_path):
    platform("[" * 1_000_000, "a.json")
    with pytest.raises(InputError, match=r"a\.json: is nested too deeply"):
        read_findings(tmp_path)


def test_a_platform_may_come_through_a_pipe():
    done = subprocess.run(
        [sys.executable, "-m", "pqvp", "run", "/dev/stdin"],
        input="extends: xnet\nworkload: {jobs: 3}\n",
        capture_output=True,
        text=True,
        check=True,
    )
    assert "3 polymul jobs" in done.stdout
