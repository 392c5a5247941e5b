"""Sources mean what they mean to other tools, in a run and in synthesis alike."""

import pytest
from tests.user_rtl.designs import PORTS, expect, write

from pqvp import silicon

STORE = """module store (input logic clk, input logic [31:0] d, output logic [31:0] q);
  logic [%d-1:0] r;
  always_ff @(posedge clk) r <= d[$bits(r)-1:0];
  assign q = d[31] ? 32'(r) : $bits(r);
endmodule
"""
USES_STORE = "store s (.clk, .d(pwdata), .q(prdata));"


def expect_a_store_of(project, bits):
    expect(project, bits)
    if silicon.available():
        block = project.pqvp("synth", "platform.yaml").result["devices"]["block"]
        assert block["synthesised"]["total"]["flip_flops"] == bits


@pytest.mark.parametrize("listed", ["-v cells.v mine.sv top.sv", "mine.sv top.sv -v cells.v"])
def test_a_librarys_module_gives_way_to_the_designs(project, listed):
    write(project, USES_STORE, listed, cells_v=STORE % 3, mine_sv=STORE % 9)
    expect_a_store_of(project, 9)


def test_a_librarys_module_serves_if_the_design_has_none(project):
    write(project, USES_STORE, "-v cells.v top.sv", cells_v=STORE % 3)
    expect_a_store_of(project, 3)


def test_libraries_share_their_macros_and_may_hold_the_top(project):
    cells = STORE.replace("%d", "`BITS")
    write(project, USES_STORE, "-v top.sv -v a.v -v b.v", a_v="`define BITS 7\n", b_v=cells)
    expect_a_store_of(project, 7)


def test_a_module_is_found_by_a_lists_ending_until_a_usual_one_appears(project):
    write(project, USES_STORE, "-y lib +libext+.v+.vlib top.sv", lib__store_vlib=STORE % 5)
    expect_a_store_of(project, 5)
    (project.folder / "lib/store.sv").write_text(STORE % 6)
    expect_a_store_of(project, 6)


def test_a_macro_holds_in_every_later_file(project):
    store = "`ifndef BITS\n`define BITS 4\n`endif\n" + STORE.replace("%d", "`BITS")
    write(project, USES_STORE, "a.sv b.sv top.sv", a_sv="`define BITS 11\n", b_sv=store)
    expect_a_store_of(project, 11)


def test_an_include_is_sought_beside_its_includer_first(project):
    store = '`include "p.svh"\n' + STORE.replace("%d", "`BITS")
    files = {"a__x_sv": "", "a__p_svh": "`define BITS 4\n", "b__p_svh": "`define BITS 12\n"}
    write(project, USES_STORE, "a/x.sv b/s.sv top.sv", b__s_sv=store, **files)
    expect_a_store_of(project, 12)

    project.edit("files.f", "a/x.sv", "+incdir+a")
    expect(project, 4)
    if silicon.available():
        assert (
            "b/p.svh differs from" in project.pqvp("synth", "platform.yaml", exit_status=2).stderr
        )


def test_an_include_in_a_folder_above_is_sought_from_its_includer(project):
    store = '`include "../p.svh"\n' + STORE.replace("%d", "`BITS")
    files = {"a__p_svh": "`define BITS 4\n", "b__p_svh": "`define BITS 12\n"}
    write(project, USES_STORE, "a/r/x.sv b/r/s.sv top.sv", **files, a__r__x_sv="", b__r__s_sv=store)
    expect(project, 12)


def test_a_backslash_keeps_a_space_in_a_lists_name(project):
    write(project, USES_STORE, "my\\ ip/store.sv top.sv", **{"my ip__store_sv": STORE % 2})
    expect(project, 2)


def test_a_source_may_begin_with_a_byte_order_mark_and_reset_all_directives(project):
    write(project, "assign prdata = 3;")
    top = project.folder / "top.sv"
    top.write_text("\ufeff`resetall\r\n" + top.read_text().replace("\n", "\r\n"))
    expect(project, 3)


def test_quotes_in_a_list_only_group(project):
    body = "assign prdata = paddr[3] ? `TEXT : paddr[2] ? `SUM : `DEPTH;"
    write(project, body, '+define+DEPTH="8" -DSUM="(2 * 3)" -DTEXT=\\"AB\\" top.sv')
    expect(project, 8, 6, 0x4142)
    project.edit("files.f", '\\"AB\\"', "'\"A B\"'")
    expect(project, 8, 6, 0x412042)


def test_a_negative_literal_keeps_its_sign(project):
    header = "#(parameter int A = 0, parameter int B = 0, parameter longint C = 0)"
    manifest = """parameters: {A: "-'d5", B: "-8'sd3", C: "-'sd5000000000"}\n"""
    body = "assign prdata = paddr[3] ? C[63:32] : paddr[2] ? B : A;"
    write(project, body, header=header, manifest=manifest)
    expect(project, 2**32 - 5, 2**32 - 3, 2**32 - 2)


def test_a_memory_file_needs_no_last_newline_and_other_files_get_none(project):
    body = """logic [31:0] hex[2], bin[1];
    logic [7:0] buffer[16];
    int file, bytes;
    initial begin
      $readmemh("a.hex", hex);
      $readmemb("a.bin", bin);
      file = $fopen("a.hex", "r");
      bytes = $fread(buffer, file);
    end
    assign prdata = paddr[3] ? (paddr[2] ? bytes : bin[0]) : hex[paddr[2]];"""
    write(project, body, a_hex="11\n44", a_bin="101")
    expect(project, 0x11, 0x44, 5, 5)


def test_an_apb_access_is_privileged(project):
    write(project, "assign prdata = 32'(pprot);", ports=PORTS + ", input logic [2:0] pprot")
    expect(project, 1)


def test_an_axi_access_is_privileged(project):
    ports = """input logic clk, rst_n, awvalid, wvalid, bready, arvalid, rready,
    input logic [2:0] awprot, arprot, input logic [7:0] awaddr, araddr, input logic [31:0] wdata,
    output logic awready, wready, bvalid, arready, rvalid, output logic [31:0] rdata"""
    body = """assign {awready, wready, arready} = '1;
    always_ff @(posedge clk) begin
      {bvalid, rvalid} <= rst_n ? {awvalid, arvalid} : 0;
      if (awvalid) rdata[31:4] <= 28'(awprot);
      if (arvalid) rdata[3:0] <= 4'(arprot);
    end"""
    write(project, body, ports=ports)
    project.edit("top.yaml", "apb", "axi4-lite")
    project.run("top", ["write: {offset: 0, value: 0}", "read: {offset: 0, expect: 0x11}"])
