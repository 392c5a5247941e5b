// MsgEnc for one group: cuts the label into slots, and multiplies by BW32's generator in four
// layers. While enable_i is high it encodes one group after another.
module pqvp_scloud_msgenc
  import pqvp_scloud_lattice_pkg::*;
(
    input logic clk_i,
    input logic clear_i,
    input logic advance_i,
    input logic fine_i,

    input  logic   enable_i,
    input  label_t label_i,
    output logic   last_o,
    output group_t group_o    // with last_o
);

  logic [Slots-1:0][3:0] slots_q;  // modulo 2^tau
  logic [2:0] cycle_q;

  assign last_o = cycle_q == 3'(Butterflies + 1);

  // Eight butterflies serve every layer, since a perfect shuffle follows each.
  always_ff @(posedge clk_i) begin
    if (clear_i) begin
      cycle_q <= '0;
      slots_q <= '0;
    end else if (advance_i && enable_i) begin
      cycle_q <= last_o ? '0 : cycle_q + 1'b1;
      if (cycle_q == '0) begin
        for (int s = 0; s < Slots; s++) begin
          slots_q[s] <= fine_i ? 4'(label_i >> FineOffsets[s]) & FineMasks[s] :
              4'(label_i >> CoarseOffsets[s]) & CoarseMasks[s];
        end
      end else begin
        for (int j = 0; j < Slots / 4; j++) begin
          slots_q[2*j+:2] <= slots_q[4*j+:2];
          slots_q[Slots/2+2*j] <= slots_q[4*j] + slots_q[4*j+2] - slots_q[4*j+3];
          slots_q[Slots/2+2*j+1] <= slots_q[4*j+1] + slots_q[4*j+2] + slots_q[4*j+3];
        end
      end
    end
  end

  always_comb begin
    group_o = '0;
    if (last_o) for (int s = 0; s < Slots; s++) group_o[s] = 12'(slots_q[s]) << (fine_i ? 8 : 9);
  end

endmodule
