"""A slave of each protocol keeps its registers, and each monitor fires on RTL that breaks a rule.

Register 15 of each slave holds a fault to commit, so that one build serves all of its tests.
"""

import pytest
from tests.user_rtl.designs import PORTS, follow_advice, reads, write, writes

STORE = "logic [31:0] words[16]; wire [31:0] fault = words[15];\n"
CLEAR = "if (!rst_n) words[15] <= 0;"
VALUES = (0x1234_5678, 0xFFFF_0001, 7)

AXI4 = (
    """input clk, rst_n, s_awvalid, s_wvalid, s_wlast, s_bready, s_arvalid, s_rready,
    input [5:0] s_awaddr, s_araddr, input [2:0] s_awsize, s_arsize, input [7:0] s_awlen, s_arlen,
    input [31:0] s_wdata, output s_awready, s_wready, s_arready, s_rlast,
    output logic s_bvalid, s_rvalid, output logic [31:0] s_rdata""",
    f"""logic answer;
    assign s_awready = s_awvalid && s_wvalid && s_wlast && s_awlen == 0 && !answer;
    assign s_wready = s_awready, s_arready = !s_rvalid, s_rlast = fault != 2;
    assign s_bvalid = fault == 1 && s_awaddr != 60 ? s_awready : answer;
    always_ff @(posedge clk) begin
      answer <= rst_n && s_awready && !s_bvalid;
      s_rvalid <= rst_n && s_arvalid && s_arready;
      s_rdata <= words[s_araddr[5:2]];
      for (int i = 0; i < 4; i++)
        if (s_awready && i < 1 << s_awsize) words[s_awaddr[5:2]][8*i+:8] <= s_wdata[8*i+:8];
      {CLEAR}
    end""",
    "slave: {protocol: axi4, prefix: s_}\n",
)
AHB = (
    """input clk, rst_n, hsel, hwrite, hready, input [1:0] htrans, input [5:0] haddr,
    input [2:0] hsize, input [63:0] hwdata, output [63:0] hrdata, output hreadyout, hresp""",
    f"""logic active, writing, waited; logic [3:0] at;
    assign hreadyout = active ? waited : fault != 2;
    assign hresp = active && waited && at == 14 || active && at == 13;
    assign hrdata = {{words[at | 1], words[at & 14]}};
    always_ff @(posedge clk) begin
      waited <= active && !waited;
      if (hready)
        {{active, writing, at}} <= {{hsel && htrans[1] && hsize == 2, hwrite, haddr[5:2]}};
      if (active && waited && writing) words[at] <= hwdata[32*at[0]+:32];
      if (!rst_n) active <= 0;
      {CLEAR}
    end""",
    "slave: {protocol: ahb-lite}\n",
)
WISHBONE = (
    """input clk, rst_n, wb_cyc_i, wb_stb_i, wb_we_i, input [3:0] wb_adr_i, input [31:0] wb_dat_i,
    output logic [31:0] wb_dat_o, output logic wb_ack_o, wb_err_o""",
    f"""wire asked = wb_cyc_i && wb_stb_i && (fault == 1 || !wb_ack_o && !wb_err_o);
    always_ff @(posedge clk) begin
      wb_ack_o <= rst_n && asked && wb_adr_i != 13;
      wb_err_o <= rst_n && asked && (wb_adr_i == 13 || fault == 2);
      wb_dat_o <= words[wb_adr_i];
      if (asked && wb_we_i) words[wb_adr_i] <= wb_dat_i;
      {CLEAR}
    end""",
    "slave: {protocol: wishbone, prefix: wb_, addresses: words}\n",
)
SRAM = (
    "input clk, rst_n, go, store, input [3:0] where, input [31:0] d, output logic [31:0] q",
    """always_ff @(posedge clk) if (go) begin
      q <= words[where];
      if (store) words[where] <= d;
    end""",
    """slave:
  protocol: sram
  latency: 1
  ports: {select: go, write_enable: store, address: where, write_data: d, read_data: q}
""",
)


def put(project, slave):
    ports, body, manifest = slave
    write(project, STORE + body, ports=ports, manifest=manifest)


def with_fault(number):
    return [f"write: {{offset: 60, value: {number}}}", *writes(*VALUES), *reads(*VALUES)]


@pytest.mark.parametrize("slave", [AXI4, AHB, WISHBONE, SRAM], ids=["axi4", "ahb", "wb", "sram"])
def test_a_slave_keeps_its_registers(project, slave):
    put(project, slave)
    result = project.run("top", with_fault(0)).result
    assert (result["workload"]["checks"], result["warnings"]) == (len(VALUES), [])


@pytest.mark.parametrize("slave", [AHB, WISHBONE], ids=["ahb", "wb"])
def test_an_error_response_reaches_the_script(project, slave):
    put(project, slave)
    result = project.run("top", ["read: {offset: 52}"], exit_status=1).result
    assert result["status"] == "device_error"


@pytest.mark.parametrize(
    ("slave", "steps", "rule"),
    [
        (AXI4, with_fault(2), "last-beat"),
        (AHB, ["read: {offset: 56}"], "two-cycle-error"),
        (AHB, with_fault(2), "idle-okay"),
        (WISHBONE, with_fault(1), "unasked-answer"),
        (WISHBONE, with_fault(2), "one-answer"),
    ],
)
def test_a_broken_rule_is_named_with_its_waiver(project, slave, steps, rule):
    put(project, slave)
    result = project.run("top", steps, exit_status=1).result
    assert result["status"] == "protocol_violation"
    assert f"`waive: [{rule}]`" in result["message"]


def test_an_early_response_passes_once_it_is_waived(project):
    put(project, AXI4)
    follow_advice(project, project.run("top", with_fault(1), exit_status=1).result["message"])
    assert "early-response" in (project.folder / "top.yaml").read_text()
    project.run("top", with_fault(1))


def test_a_slave_that_answers_each_cycle_of_stb_runs_as_pipelined(project):
    put(project, WISHBONE)
    project.edit("top.yaml", "wishbone", "wishbone-pipelined")
    project.run("top", with_fault(1))


def test_wide_data_needs_strobes(project):
    ports = PORTS.replace("[31:0]", "[63:0]")
    write(project, "assign prdata = pwdata;", ports=ports)
    assert "`waive: [strobes]`" in project.run("top", reads(0), exit_status=2).stderr


@pytest.mark.parametrize(
    "stages", ["if (go) q <= words[where];", "if (go) p <= words[where]; q <= p;"]
)
def test_registered_read_data_is_not_taken_early(project, stages):
    ports, _, manifest = SRAM
    body = f"""logic [31:0] p;
    always_ff @(posedge clk) begin {stages} if (go && store) words[where] <= d; end"""
    put(project, (ports, body, manifest))
    project.edit("top.yaml", "latency: 1", "")
    assert "`latency: 1`" in project.run("top", with_fault(0), exit_status=1).result["message"]


@pytest.mark.parametrize(
    ("slave", "named", "meant"), [(AXI4, "axi4-lite", "axi4"), (AHB, "apb", "ahb-lite")]
)
def test_another_protocols_port_is_refused(project, slave, named, meant):
    put(project, slave)
    project.edit("top.yaml", f"protocol: {meant}", f"protocol: {named}")
    assert f"`protocol: {meant}`" in project.run("top", reads(0), exit_status=2).stderr
