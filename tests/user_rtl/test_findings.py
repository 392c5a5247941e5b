"""What the compiler can see is an error, in a run and in synthesis alike."""

import pytest
from tests.user_rtl.designs import PORTS, WRITTEN, expect, follow_advice, reads, write, writes

from pqvp import silicon


def refusals(project):
    """Of the run, and of synthesis if there is a Yosys."""
    messages = [project.run("top", reads(0), exit_status=2).stderr]
    if silicon.available():
        messages.append(project.pqvp("synth", "platform.yaml", exit_status=2).stderr)
    return messages


def flip_flops(project):
    block = project.pqvp("synth", "platform.yaml").result["devices"]["block"]
    return block["synthesised"]["total"]["flip_flops"]


def test_a_misspelt_net_is_named_with_its_line(project):
    write(project, "logic [31:0] sum;\nassign summ = pwdata + 1;\nassign prdata = sum;")
    for message in refusals(project):
        assert f"{project.line_of('top.sv', 'logic [31:0] sum')}: nothing drives 'sum'" in message
        assert f"{project.line_of('top.sv', 'summ')}: summ is not declared" in message


@pytest.mark.parametrize(
    ("instance", "passes"),
    [
        ("part u (.a(prdata), .b()); part v (.a(), .b(spare));", True),
        ("part u (.a(prdata));", True),
        ("part u (.a(spare), .b()); part v (.a(), .b(prdata));", False),
        ("part u (spare, prdata);", False),
        ("part u (.a(), .b(spare)); assign prdata = spare;", False),
    ],
)
def test_an_undriven_inner_output_counts_only_if_it_is_read(project, instance, passes):
    part = "module part (output [31:0] a, b); assign a = 5; endmodule"
    write(project, f"wire [31:0] spare; {instance}", "part.sv top.sv", part_sv=part)
    done = project.run("top", reads(5), exit_status=0 if passes else 2)
    assert ("nothing drives 'b'" in done.stderr) != passes


def test_an_undriven_net_that_is_waived_passes(project):
    write(project, "logic [31:0] spare;\nassign prdata = paddr[2] ? spare : 5;")
    follow_advice(project, refusals(project)[0])
    expect(project, 5)


def test_an_undriven_output_counts_only_if_it_is_used(project):
    write(project, "assign prdata = 1;", ports=PORTS + ", output logic irq")
    expect(project, 1)
    project.edit("top.yaml", "clock:", "interrupt: irq\nclock:")
    assert "nothing drives 'irq'" in project.run("top", reads(1), exit_status=2).stderr


@pytest.mark.parametrize(
    ("kind", "value"),
    [("logic [7:0]", 300), ("byte", 200), ("int unsigned", -1), ("int", 3 * 10**9)],
)
def test_a_parameter_must_fit_its_type(project, kind, value):
    header = f"#(parameter {kind} Narrow = 0)"
    write(
        project,
        "assign prdata = 32'(Narrow);",
        header=header,
        manifest=f"parameters: {{Narrow: {value}}}\n",
    )
    for message in refusals(project):
        assert "top.sv:1: parameter Narrow of top is given " in message
        assert str(value) in message


def test_a_parameter_is_set_and_swept_from_the_platform(project):
    header = '#(parameter logic [7:0] Step = 0, parameter Name = "")'
    body = "assign prdata = paddr[2] ? 32'(Name) : 32'(Step);"
    write(project, body, header=header, manifest="parameters: {Step: 1, Name: a}\n")
    done = project.run("top", reads(2, ord("a")), "--set", "block.parameters.Step=2")
    assert done.result["config"]["devices"]["block"]["parameters"] == {"Step": 2}
    for setting, words in (("Step=256", "does not fit"), ("Stepp=1", "Stepp")):
        refused = project.run(
            "top", reads(0), "--set", f"block.parameters.{setting}", exit_status=2
        )
        assert words in refused.stderr

    project.edit("platform.yaml", "irq: 1", "parameters: {Name: b}")
    project.write_script(reads(2, ord("b")))
    study = "platform: platform.yaml\naxes: {block.parameters.Step: {from: 1, to: 2}}\n"
    (project.folder / "study.yaml").write_text(study)
    table = project.sweep("study.yaml", exit_status=1)
    found = [(row["block.parameters.Step"], row["status"]) for row in table]
    assert found == [("1", "wrong_result"), ("2", "ok")]


def test_a_second_clock_must_be_bound_and_an_open_input_is_named(project):
    body = f"""logic [31:0] given, next = 0;
    always_ff @(posedge clk) if ({WRITTEN}) given <= pwdata;
    always_ff @(posedge core_clk) if (enable) next <= given + 1;
    assign prdata = next;"""
    write(project, body, ports=PORTS + ", input logic core_clk, enable")
    steps = [*writes(41), "wait: 100 ns", *reads(42)]
    assert "core_clk of top is a clock" in project.run("top", steps, exit_status=2).stderr
    project.edit("top.yaml", "clock:", "clocks: {core_clk: sys}\nclock:")
    wrong = project.run("top", steps, exit_status=1)
    assert wrong.result["devices"]["block"]["open_inputs"] == ["enable"]
    assert "enable" in wrong.stderr
    project.edit("top.yaml", "clock:", "tie: {enable: 1}\nclock:")
    assert project.run("top", steps).result["warnings"] == []


def test_an_inner_input_that_is_left_open_is_zero_and_named(project):
    counter = """module count (input clk, load, input [31:0] first, output logic [31:0] q);
      always_ff @(posedge clk) if (load) q <= first + 7; else if (!q[0]) q <= q + 1;
    endmodule"""
    body = "count u (.clk, .load(!rst_n), .first(), .q(prdata));"
    write(project, body, "count.sv top.sv", count_sv=counter)
    (named,) = expect(project, 7).result["devices"]["block"]["open_inputs"]
    assert named.startswith("first at ")
    assert named.endswith(project.line_of("top.sv", ".first()"))
    if silicon.available():
        assert "first at" in project.command("synth", "platform.yaml", "--check").stderr


def test_a_mixed_assignment_runs_with_the_waiver_that_is_offered(project):
    body = f"""logic [1:0][31:0] stage;
    always_comb stage[0] = pwdata;
    always_ff @(posedge clk) if ({WRITTEN}) stage[1] <= stage[0];
    assign prdata = stage[1];"""
    write(project, body)
    follow_advice(project, project.run("top", reads(0), exit_status=2).stderr)
    project.run("top", [*writes(5), *reads(5)])
    if silicon.available():
        assert flip_flops(project) == 32
