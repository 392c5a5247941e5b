"""Users' RTL that cannot run, and outputs that would destroy it."""

import pytest

STEPS = ["read: {offset: 0}"]


def test_a_missing_port_is_named_with_its_module(project):
    project.edit("mover.yaml", "interrupt: done", "interrupt: finished")
    message = project.run("mover", STEPS, exit_status=2).stderr
    assert project.line_of("mover.sv", "module mover") in message
    assert "finished" in message


def test_a_port_of_the_wrong_width_is_named(project):
    project.edit("scratch.sv", "logic        pready_o", "logic [2:0] pready_o")
    message = project.run("scratch", STEPS, exit_status=2).stderr
    assert project.line_of("scratch.sv", "[2:0] pready_o") in message
    assert "pready_o" in message
    assert "3 bits" in message


def test_a_master_unlike_the_bus_in_width_is_told_the_setting(project):
    message = project.run("mover", STEPS, "--set", "bus.width=32", exit_status=2).stderr
    assert project.line_of("mover.sv", "[127:0] M_WDATA") in message
    assert "set bus.width to 128" in message


def test_a_compile_error_is_verilators_own_message(project):
    project.edit("scratch.sv", "paddr_i == 4", "adress == 4")
    message = project.run("scratch", STEPS, exit_status=2).stderr
    assert project.line_of("scratch.sv", "adress") in message
    assert "Can't find definition of variable: 'adress'" in message


def test_a_vhdl_error_is_ghdls_own_message(project):
    (project.folder / "scratch.vhd").write_text(
        "entity scratch is\n  port (pclk : in no_such_type);\nend entity;\n"
    )
    project.edit("scratch.yaml", "scratch.sv", "scratch.vhd")
    project.edit("scratch.yaml", "parameters:", "#")
    message = project.run("scratch", STEPS, exit_status=2).stderr
    assert "scratch.vhd:2" in message
    assert 'no declaration for "no_such_type"' in message


@pytest.mark.parametrize(
    ("name", "words"), [("mover.sv", "needs a manifest in YAML"), ("mover.yml", "mover.yaml?")]
)
def test_a_file_that_is_no_manifest_is_refused_where_it_is_named(project, name, words):
    message = project.run("mover", STEPS, "--set", f"block.manifest={name}", exit_status=2).stderr
    assert message.startswith(f"--set block.manifest={name}: ")
    assert words in message


@pytest.mark.parametrize(
    "name", ["mover.yaml", "mover.f", "mover.sv", "include/tag.svh", "script.yaml"]
)
def test_no_input_is_overwritten(project, name):
    project.write_script(STEPS)
    before = (project.folder / name).read_bytes()
    assert "is an input" in project.run("mover", STEPS, "--json", name, exit_status=2).stderr
    assert (project.folder / name).read_bytes() == before
