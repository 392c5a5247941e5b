"""Masters, clocks, interrupts, ties and streams."""

import pytest
from tests.user_rtl.designs import ADDER, PORTS, STREAMS, WRITTEN, expect, reads, write, writes

from pqvp import silicon

RAM = 0x8000_0000


def test_two_masters_narrower_than_the_bus_copy_a_word_each(project):
    def master(p, bits):
        return f""", output logic {p}arvalid, {p}awvalid, {p}wvalid, output {p}rready, {p}bready,
        input {p}arready, {p}rvalid, {p}awready, {p}wready, {p}bvalid, output [1:0] {p}arlock,
        output [31:0] {p}araddr, {p}awaddr, input [{bits - 1}:0] {p}rdata,
        output logic [{bits - 1}:0] {p}wdata"""

    def copy(p, offset):
        return f"""assign {{{p}rready, {p}bready, {p}arlock}} = 4'b1100;
        assign {p}araddr = 32'd{RAM + offset}, {p}awaddr = 32'd{RAM + 32 + offset};
        always_ff @(posedge clk) begin
          {p}arvalid <= rst_n && {WRITTEN};
          {{{p}awvalid, {p}wvalid}} <= {{2{{rst_n && {p}rvalid}}}};
          {p}wdata <= {p}rdata;
        end
        """

    body = copy("a_", 4) + copy("b_", 8) + "assign prdata = 0;"
    ports = PORTS + master("a_", 32) + master("b_", 64)
    write(project, body, ports=ports, manifest="master: [{prefix: a_}, {prefix: b_}]\n")
    steps = [
        f"fill: {{address: {RAM}, words: [1, 2, 3, 4]}}",
        *writes(1),
        "wait: 1 us",
        f"check: {{address: {RAM + 32}, words: [0, 2, 3, 4, 0]}}",
    ]
    block = project.run("top", steps).result["devices"]["block"]
    assert (block["bytes_read"], block["bytes_written"], block["bursts_read"]) == (12, 12, 2)


INTERRUPTS = f"""logic [7:0] left; logic [1:0] which;
    always_ff @(posedge clk)
      if (!rst_n) {{left, which}} <= 0;
      else if ({WRITTEN}) {{left, which}} <= {{8'd20, pwdata[1:0]}};
      else if (left != 0) left <= left - 1;
    assign lines = {{which == 1 && left == 0, which == 2 && left == 1}}, alarm_n = which != 3;
    assign prdata = 0;"""


@pytest.mark.parametrize("which", [1, 2, 3], ids=["a vector's top bit", "a pulse", "active low"])
def test_any_interrupt_raises_the_line(project, which):
    ports = PORTS + ", output [1:0] lines, output alarm_n"
    write(
        project,
        INTERRUPTS,
        ports=ports,
        manifest="interrupt: [lines, {port: alarm_n, active: low}]\n",
    )
    wait = "wait_irq: {timeout: 1 us}"
    project.run("top", [*writes(which), "wait: 1 us", wait])
    silent = project.run("top", [*writes(which), "wait: 1 us", *writes(0), wait], exit_status=3)
    assert "script.yaml:5" in silent.result["message"]


@pytest.mark.parametrize("megahertz", [33, 250])
def test_a_further_clock_runs_at_its_own_rate(project, megahertz):
    body = """logic [31:0] ours, theirs, seen;
    always_ff @(posedge clk) ours <= rst_n ? ours + 1 : 0;
    always_ff @(posedge other) theirs <= rst_n ? theirs + 1 : 0;
    always_ff @(posedge clk) if (ours == 1000) seen <= theirs;
    assign prdata = seen;"""
    write(project, body, ports=PORTS + ", input other", manifest="clocks: {other: fast}\n")
    steps = ["wait: 11 us", "read: {offset: 0}"]
    result = project.run("top", steps, "--set", f"clocks.fast={megahertz} MHz").result
    assert int(result["workload"]["reads"][0].split()[-1], 16) == pytest.approx(
        10.01 * megahertz, abs=1
    )


@pytest.mark.parametrize("phase", range(4))
def test_a_pulse_of_a_faster_clock_is_not_lost(project, phase):
    body = f"""logic [7:0] when, count;
    always_ff @(posedge clk) if (!rst_n) when <= 0; else if ({WRITTEN}) when <= pwdata[7:0];
    always_ff @(posedge clk_core) count <= when == 0 ? 0 : count + 8'(count != 255);
    assign irq = when != 0 && count == when, prdata = 0;"""
    manifest = "clocks: {clk_core: fast}\ninterrupt: irq\n"
    write(project, body, ports=PORTS + ", input clk_core, output irq", manifest=manifest)
    project.run(
        "top", [*writes(20 + phase), "wait_irq: {timeout: 1 us}"], "--set", "clocks.fast=400 MHz"
    )


def test_a_tie_may_be_wide_and_must_fit(project):
    ports = PORTS + ", input [95:0] key"
    manifest = "tie: {key: 0x3_0000_0002_0000_0001}\n"
    write(project, "assign prdata = key[32*paddr[3:2]+:32];", ports=ports, manifest=manifest)
    expect(project, 1, 2, 3)
    project.edit("top.yaml", "0x3_", "0x1_0000_0003_")
    assert "needs 97 for its value" in project.run("top", reads(1), exit_status=2).stderr


def job(command, words_out):
    """As docs/reference/registers.md has them."""
    registers = {0x18: command, 0x10: 1}
    for stream, (offset, size) in {0: (0, 12), 1: (16, 12), 3: (32, 4 * words_out)}.items():
        registers |= {0x20 + 8 * stream: RAM + offset, 0x24 + 8 * stream: size}
    return [
        f"fill: {{address: {RAM}, words: [1, 2, 3, 0, 10, 20, 30]}}",
        *(
            f"write: {{offset: {at}, value: {value}}}"
            for at, value in (registers | {0x08: 1}).items()
        ),
        "wait_irq: {timeout: 10 us}",
    ]


def test_a_core_with_streams_runs_in_the_shell(project):
    write(project, ADDER, ports=STREAMS, manifest="streams: [a_, b_, y_]\n")
    steps = [*job(0, 3), f"check: {{address: {RAM + 32}, words: [11, 22, 33, 0]}}"]
    block = project.run("top", steps).result["devices"]["block"]
    assert (block["jobs"], block["bursts_read"], block["bytes_written"]) == (1, 2, 12)

    assert (
        "`waive: [surplus-output]`"
        in project.run("top", job(0, 2), exit_status=1).result["message"]
    )
    project.edit("top.yaml", "streams:", "waive: surplus-output\nstreams:")
    broken = project.run("top", job(1, 1), exit_status=1).result
    assert "y: AXI4-Stream violation" in broken["message"]
    assert "`waive: [surplus-output, valid-held]`" in broken["message"]


@pytest.mark.full
@pytest.mark.skipif(not silicon.available(), reason="needs Yosys")
def test_its_area_is_given_with_and_without_the_shell(project):
    write(project, ADDER, ports=STREAMS, manifest="streams: [a_, b_, y_]\n")
    project.run("top", job(0, 3))
    area = project.pqvp("synth", "platform.yaml").result["devices"]["block"]["synthesised"]
    assert area["core"]["flip_flops"] == 1
    assert area["total"]["flip_flops"] > 500
