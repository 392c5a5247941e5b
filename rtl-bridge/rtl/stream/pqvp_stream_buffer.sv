// Holds two words, so that a word passes in every cycle and yet no output depends on an input.
module pqvp_stream_buffer #(
    parameter int unsigned Width = 8  // bits in a word
) (
    input  logic             clk_i,
    input  logic             rst_ni,
    input  logic             clear_i,
    input  logic             push_i,   // only with room_o
    input  logic [Width-1:0] data_i,
    output logic             room_o,
    input  logic             pop_i,    // only with valid_o
    output logic [Width-1:0] data_o,
    output logic             valid_o
);
  logic [1:0] count_q;
  logic [Width-1:0] second_q;

  assign room_o  = count_q != 2'd2;
  assign valid_o = count_q != 2'd0;

  always_ff @(posedge clk_i or negedge rst_ni) begin
    if (!rst_ni) count_q <= '0;
    else count_q <= clear_i ? '0 : count_q + 2'(push_i) - 2'(pop_i);
  end

  always_ff @(posedge clk_i) begin
    if (clear_i) {data_o, second_q} <= '0;
    else begin
      if (push_i) second_q <= data_i;
      if (pop_i || !valid_o) data_o <= !room_o ? second_q : push_i ? data_i : '0;
    end
  end

endmodule
