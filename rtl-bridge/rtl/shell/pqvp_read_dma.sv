// Lets the input streams take turns, burst by burst, on the AXI read address channel. A burst's ID
// is its stream's number.
module pqvp_read_dma
  import pqvp_shell_pkg::*;
(
    input  logic                clk_i,
    input  logic                rst_ni,
    input  logic                restart_i,
    input  logic                enable_i,
    input  logic   [       5:0] outstanding_i,  // less 1
    input  logic   [Inputs-1:0] request_i,
    input  burst_t              burst_i[Inputs],
    output logic   [Inputs-1:0] grant_o,
    output logic                idle_o,
    output logic                arvalid_o,
    input  logic                arready_i,
    output logic   [       1:0] arid_o,
    output logic   [      31:0] araddr_o,
    output logic   [       7:0] arlen_o,
    input  logic                last_beat_i
);
  logic [6:0] in_flight_q;
  logic [1:0] turn_q;
  (* keep *) logic [1:0] winner;  // or Yosys may repeat the choice in each bit of the address
  logic issue;

  always_comb begin
    case (turn_q)
      2'd1: winner = request_i[1] ? 2'd1 : request_i[2] ? 2'd2 : 2'd0;
      2'd2: winner = request_i[2] ? 2'd2 : request_i[0] ? 2'd0 : 2'd1;
      default: winner = request_i[0] ? 2'd0 : request_i[1] ? 2'd1 : 2'd2;
    endcase
  end

  assign issue = enable_i && request_i != '0 && in_flight_q <= 7'(outstanding_i) &&
      (!arvalid_o || arready_i);
  assign grant_o = issue ? Inputs'(1) << winner : '0;
  assign idle_o = in_flight_q == '0;

  always_ff @(posedge clk_i or negedge rst_ni) begin
    if (!rst_ni) begin
      arvalid_o   <= 1'b0;
      in_flight_q <= '0;
    end else begin
      arvalid_o <= issue || (arvalid_o && !arready_i);
      if (issue != last_beat_i) in_flight_q <= in_flight_q + {{6{last_beat_i}}, 1'b1};
    end
  end

  always_ff @(posedge clk_i) begin
    if (restart_i) turn_q <= '0;
    else if (issue) turn_q <= winner + 1'b1;
    // Not on `issue`, which comes late.
    if (!arvalid_o || arready_i) begin
      arid_o   <= winner;
      araddr_o <= winner[1] ? burst_i[2].address : burst_i[2'(winner[0])].address;
      arlen_o  <= burst_i[winner].len;
    end
  end

endmodule
