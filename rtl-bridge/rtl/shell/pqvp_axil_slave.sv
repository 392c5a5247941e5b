// An AXI4-Lite slave in front of the registers. It answers in the cycle after it has a whole
// request, and no output depends on an input without a register between them.
module pqvp_axil_slave
  import pqvp_shell_pkg::*;
(
    input  logic          clk_i,
    input  logic          rst_ni,
    input  logic          awvalid_i,
    output logic          awready_o,
    input  logic   [11:0] awaddr_i,
    input  logic          wvalid_i,
    output logic          wready_o,
    input  logic   [31:0] wdata_i,
    input  logic   [ 3:0] wstrb_i,
    output logic          bvalid_o,
    input  logic          bready_i,
    output logic   [ 1:0] bresp_o,
    input  logic          arvalid_i,
    output logic          arready_o,
    output logic          rvalid_o,
    input  logic          rready_i,
    output logic   [31:0] rdata_o,
    output logic   [ 1:0] rresp_o,
    // Registers
    output logic          write_valid_o,
    output write_t        write_o,
    output write_t        written_o,       // write_o, a cycle after write_valid_o
    input  logic          write_mapped_i,
    output logic          read_valid_o,    // of the read address channel's offset
    input  read_t         read_i           // from the cycle after
);
  write_t held_q;
  logic address_held_q, data_held_q;

  assign awready_o = !address_held_q;
  assign wready_o = !data_held_q;
  assign arready_o = !rvalid_o;
  assign write_valid_o = (address_held_q || awvalid_i) && (data_held_q || wvalid_i) && !bvalid_o;
  assign read_valid_o = arvalid_i && arready_o;
  assign rdata_o = read_i.data;
  assign rresp_o = read_i.mapped ? RespOkay : RespSlaveError;
  assign written_o = held_q;
  assign write_o = '{
          offset: address_held_q ? held_q.offset : awaddr_i,
          data: data_held_q ? held_q.data : wdata_i,
          strobes: data_held_q ? held_q.strobes : wstrb_i
      };

  always_ff @(posedge clk_i or negedge rst_ni) begin
    if (!rst_ni) begin
      address_held_q <= 1'b0;
      data_held_q <= 1'b0;
      bvalid_o <= 1'b0;
      rvalid_o <= 1'b0;
    end else begin
      address_held_q <= (address_held_q || awvalid_i) && !write_valid_o;
      data_held_q <= (data_held_q || wvalid_i) && !write_valid_o;
      bvalid_o <= write_valid_o || (bvalid_o && !bready_i);
      rvalid_o <= rvalid_o ? !rready_i : arvalid_i;
    end
  end

  always_ff @(posedge clk_i) begin
    if (awready_o) held_q.offset <= awaddr_i;
    if (wready_o) {held_q.data, held_q.strobes} <= {wdata_i, wstrb_i};
    if (write_valid_o) bresp_o <= write_mapped_i ? RespOkay : RespSlaveError;
  end

endmodule
