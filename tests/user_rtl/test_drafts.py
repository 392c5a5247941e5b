"""`pqvp new rtl` on a user's own sources."""

import pytest
from tests.user_rtl.designs import ADDER, STREAMS, write, write_vhdl


def draft(project, *arguments, exit_status=0):
    return project.command("new", "rtl", "my draft", *arguments, exit_status=exit_status)


def lines(project):
    return (project.folder / "my draft/manifest.yaml").read_text().splitlines()


def test_a_block_with_a_master_runs_as_drafted(project):
    draft(project, "mover.f")
    result = project.pqvp("run", "my draft/platform.yaml").result
    assert (result["config"]["bus"]["width"], result["warnings"]) == (128, [])
    assert "master: {prefix: m_}" in lines(project)


def test_vhdl_runs_as_drafted_and_what_cannot_be_told_is_left_to_the_user(project):
    ports = "; fast_clk, scan_en : in std_logic; busy, done_irq : out std_logic := '0'"
    write_vhdl(project, "begin prdata <= pwdata;", ports=ports)
    assert "scan_en" in draft(project, "top.vhd").stderr
    wanted = {
        "top: top",
        "files: [../top.vhd]",
        "clocks: {fast_clk: sys}",
        "reset: {port: rst_n, active: low}",
        "slave: {protocol: apb}",
        "interrupt: done_irq",
        "# idle: {port: busy, active: low}",
        "# tie: {scan_en: 0}",
    }
    assert wanted <= set(lines(project))
    assert project.pqvp("run", "my draft/platform.yaml").result["status"] == "ok"


def test_a_resets_level_is_read_from_the_code_and_a_generic_may_be_given(project):
    body = """begin process (all) begin
      if reset = '0' then prdata <= x"00000000"; else prdata <= pwdata; end if; end process;"""
    ports = "; reset, first : in std_logic; irq_n : out std_logic"
    write_vhdl(project, body, ports=ports, generics="generic (Size : natural);")
    project.edit("top.vhd", "); end;", "); end entity top;")
    draft(project, "top.vhd", "--set", "Size=4")
    wanted = {
        "reset: [{port: rst_n, active: low}, {port: reset, active: low}]",
        "interrupt: {port: irq_n, active: low}",
        'parameters: {Size: "4"}',
        "# tie: {first: 0}",
    }
    assert wanted <= set(lines(project))


def test_streams_are_found_and_a_package_goes_first(project):
    write(project, "import p::*;" + ADDER, ports=STREAMS, z_sv="package p; endpackage")
    draft(project, "top.sv", "z.sv")
    assert {"files: [../z.sv, ../top.sv]", "streams: [a_, b_, y_]"} <= set(lines(project))


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (("scratch.sv", "other.sv"), "could be the top; name it with --top"),
        (("scratch.sv", "--top", "absent"), "absent"),
        (("scrach.sv",), "did you mean scratch.sv?"),
        (("--top", "scratch"), "SOURCE"),
    ],
)
def test_nothing_is_written_if_it_cannot_be_drafted(project, arguments, words):
    (project.folder / "other.sv").write_text("module other; endmodule\n")
    assert words in draft(project, *arguments, exit_status=2).stderr
    assert not (project.folder / "my draft").exists()
