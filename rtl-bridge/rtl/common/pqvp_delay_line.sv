// A serial-in, serial-out shift register: a word is at word_o after Depth shifts.
module pqvp_delay_line #(
    parameter int Width = 13,
    parameter int Depth = 4
) (
    input logic clk_i,
    input logic shift_i,
    input logic expect_zero_i,  // for the assertions only

    input  logic [Width-1:0] word_i,
    output logic [Width-1:0] word_o
);

  // A simulator shifts up to 64 bits in one instruction, and a longer vector far more slowly.
  localparam int Most = Width < 64 ? 64 / Width : 1;  // stages in a segment

  for (genvar at = 0; at < Depth; at += Most) begin : g_segment
    localparam int Stages = Depth - at < Most ? Depth - at : Most;

    logic [Stages-1:0][Width-1:0] stages_q;
    logic [Width-1:0] above;

    if (at + Stages < Depth) begin : g_inner
      assign above = g_segment[at+Stages].stages_q[0];
    end else begin : g_top
      assign above = word_i;
    end

    if (Stages == 1) begin : g_single
      always_ff @(posedge clk_i) if (shift_i) stages_q <= above;
    end else begin : g_chain
      always_ff @(posedge clk_i) if (shift_i) stages_q <= {above, stages_q[Stages-1:1]};
    end

`ifndef SYNTHESIS
    always_ff @(posedge clk_i) if (expect_zero_i) assert (stages_q == '0);
`endif
  end

  assign word_o = g_segment[0].stages_q[0];

endmodule
