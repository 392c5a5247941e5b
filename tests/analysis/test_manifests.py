"""Manifests and their .f lists: what they resolve to, and how a mistake is reported."""

import pytest

from pqvp.base.errors import InputError
from pqvp.inputs.own_rtl.manifest import read_core_manifest, read_manifest
from pqvp.running import simulator

CATALOGUE = simulator.describe()
MANIFEST = """\
format: 1
top: block
files: [a.sv]
clock: clk
reset: {port: rst_n, active: low}
slave: {protocol: axi4-lite, prefix: s_}
"""
LISTED = MANIFEST.replace("files: [a.sv]", "file_list: lists/top.f")


@pytest.fixture
def read(platform):
    for name in ("a.sv", "b.sv", "inc/x.svh", "lists/c.sv", "lists/sub/d.sv", "my ip/e.sv"):
        platform("", name)
    return lambda text, reader=read_manifest: reader(platform(text, "m.yaml"), CATALOGUE)


def test_a_manifest_resolves_to_absolute_paths_and_literals(read, tmp_path):
    text = MANIFEST + (
        "master: {prefix: M_}\ninterrupt: irq\ninclude_dirs: inc\n"
        "defines: {FAST: 1, BARE: }\nparameters: {Width: 32}\n"
    )
    assert read(text).data == {
        "top": "block",
        "files": [str(tmp_path / "a.sv")],
        "include_dirs": [str(tmp_path / "inc")],
        "parameters": {"Width": "32"},
        "defines": {"FAST": "1", "BARE": ""},
        "clock": "clk",
        "reset": {"port": "rst_n", "active_high": False},
        "slave": {"protocol": "axi4-lite", "prefix": "s_"},
        "master": {"prefix": "M_"},
        "interrupt": "irq",
        "idle": "",
    }


@pytest.mark.parametrize(
    ("written", "literal"),
    [
        ("016", "16"),
        ('"32"', "32"),
        ("-3", "-3"),
        ("0x8000_0000", "32'h80000000"),
        ("0x1_0000_0000", "64'h100000000"),
        ("-0x1_0000_0000", "64'shffffffff00000000"),
        ("8'hFF", "8'hFF"),
        ("-'d5", "-5"),
        ("-8'shFD", "3"),
        ("-40'sh1_0000_0000", "64'shffffffff00000000"),
        ("1.5", "1.5"),
        ("True", "1"),
        ("'\"no\"'", '"no"'),
        ("fast mode", '"fast mode"'),
        ("'\"12\"'", '"12"'),
    ],
)
def test_a_parameter_becomes_the_literal_that_was_meant(read, written, literal):
    assert read(f"{MANIFEST}parameters:\n  P: {written}\n").data["parameters"] == {"P": literal}


@pytest.mark.parametrize(
    ("old", "new", "line", "words"),
    [
        ("format: 1", "format: 2", 1, "use a newer pqvp"),
        ("top: block", "top: block.sv", 2, "needs the name of a module"),
        ("top: block\n", "", 1, "has no top"),
        ("[a.sv]", "[aa.sv]", 3, "did you mean a.sv?"),
        ("[a.sv]", "['*.sv']", 3, "wildcards are not expanded"),
        ("[a.sv]", "[inc]", 3, "is not a file"),
        ("[a.sv]", "[]", 1, "names no source file"),
        ("clock:", "clok:", 4, "did you mean clock?"),
        ("clock: clk", "clock: 100 MHz", 4, "needs the name of a port"),
        ("{port: rst_n, active: low}", "rst_n", 5, "reset: {port: rst_n, active: low}"),
        (", active: low", "", 5, "reset has no active"),
        ("axi4-lite", "axi-lite", 6, "did you mean axi4-lite?"),
        ("clock: clk", "parameters: {Size: 4 KiB}", 4, "parameters.Size is 4 KiB"),
        ("clock: clk", "parameters: {Fast: no}", 4, "may be a number or a text; write 1 or 0"),
        ("clock: clk", "parameters: {Size: \u201c32\u201d}", 4, "word processor's \u201c"),
        ("clock: clk", "parameters: {Bias: \u22121}", 4, "word processor's \u2212"),
        ("clock: clk", "defines: {FAST: false}", 4, "write null to leave it out"),
        ("clock: clk", "defines: [A]", 4, "write `defines: {NAME: 1}`"),
        ("clock: clk", "top: again", 4, "given twice"),
    ],
)
def test_a_mistake_is_given_with_its_line_and_fix(read, old, new, line, words):
    with pytest.raises(InputError, match=rf"m\.yaml:{line}: ") as error:
        read(MANIFEST.replace(old, new))
    assert words in str(error.value)


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("waive: [undrivn]", "did you mean undriven?"),
        ("tie: {a: -1}", "needs its bits as a number"),
        ("tie: {a: 2'd7}", "needs its bits as a number"),
        ("tie: [a]", "write `tie: {scan_en: 0}`"),
        ("master: [m_, {prefix: M_}]", "one prefix twice"),
        ("driver: a.sv", "needs one C file"),
        ("libraries: [a.sv]", "each VHDL library"),
        ("interrupt: {port: irq}", "interrupt has no active"),
    ],
)
def test_a_mistake_in_a_key_for_ports_is_given_with_its_line(read, line, words):
    with pytest.raises(InputError, match=r"m\.yaml:7: ") as error:
        read(MANIFEST + line)
    assert words in str(error.value)


@pytest.mark.parametrize(
    ("new", "words"),
    [
        ("s_, ports: {awvald: x}}", "did you mean awvalid?"),
        ("s_, latency: 1}", "is for sram"),
        ("s_}\nstreams: [a_]", "a core with streams has no slave"),
    ],
)
def test_a_mistake_in_the_slave_is_given_with_its_line(read, new, words):
    with pytest.raises(InputError, match=r"m\.yaml:6: ") as error:
        read(MANIFEST.replace("s_}", new))
    assert words in str(error.value)


def test_a_core_manifest_names_no_ports(read):
    assert "clock" not in read("top: core\nfiles: a.sv\n", read_core_manifest).data
    with pytest.raises(InputError, match=r"m\.yaml:4: a core manifest has no clock"):
        read(MANIFEST, read_core_manifest)


def test_a_list_is_expanded_in_order(read, platform, tmp_path, monkeypatch):
    monkeypatch.setenv("IP", str(tmp_path / "my ip"))
    platform("d.sv -I.\n", "lists/sub/own.f")
    platform("c.sv\n", "lists/sub/same.f")
    platform(
        "\ufeff// comment\r\n+incdir+../inc+ +define+A+B=2 # comment\r\n/* b.sv\r\n*/ -sv\r\n"
        '-F sub\\own.f \\\r\n-f sub/same.f\r\n${IP}/e.sv "../my ip/e.sv" a.sv\r\n-DC="x \\"y\\""',
        "lists/top.f",
    )
    data = read(LISTED + "files: [b.sv]\ndefines: {B: 3}\n").data
    order = ("lists/sub/d.sv", "lists/c.sv", "my ip/e.sv", "a.sv", "b.sv")
    assert data["files"] == [str(tmp_path / name) for name in order]
    assert data["include_dirs"] == [str(tmp_path / "inc"), str(tmp_path / "lists/sub")]
    assert data["defines"] == {"A": "", "B": "3", "C": 'x "y"'}


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("cc.sv", "did you mean c.sv?"),
        ("$PQVP_UNSET/c.sv", "$PQVP_UNSET is not set"),
        ("-f top.f", "go in a circle"),
        ("top.f", "is a list of files"),
        ("\u2013f sub/own.f", "word processor's \u2013"),
        ("+define+A=\u201cx\u201d", "word processor's \u201c"),
        ("-F", "needs a name"),
        ("--timing", "is not an option"),
        ("+incdir+nowhere", "there is no folder"),
        ("/* c.sv", "does not close it"),
        ('"c.sv', "does not close it"),
    ],
)
def test_a_mistake_in_a_list_is_given_with_its_line(read, platform, line, words):
    platform(f"/* two\nlines */ c.sv\n{line}\n", "lists/top.f")
    with pytest.raises(InputError, match=r"top\.f:3: ") as error:
        read(LISTED)
    assert words in str(error.value)
