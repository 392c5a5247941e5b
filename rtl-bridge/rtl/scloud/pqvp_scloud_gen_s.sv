// Gen_S/S': one lane of the constant-weight sampler, the paper's Algorithm 3. Three counters bound
// the zeros, the +1 and the -1 that are still to come, and a random number picks among them.
module pqvp_scloud_gen_s
  import pqvp_scloud_pkg::*;
(
    input logic clk_i,
    input logic clear_i,
    input logic advance_i,

    input  logic          start_i,
    input  index_t        blocks_i,  // the vector's length, in words of eight entries
    input  logic          step_i,
    input  logic   [10:0] random_i,
    output logic          done_o,

    output logic       write_o,
    output index_t     address_o,
    output ternaries_t word_o
);

  typedef logic [10:0] count_t;

  count_t zero_q, plus_q, minus_q;  // each includes the ones before it
  logic [Side-1:1][1:0] earlier_q;
  count_t mask, pick;
  logic accept;

  assign done_o = minus_q == '0;

  always_comb begin
    {mask, pick, accept, write_o, address_o, word_o} = '0;
    if (step_i) begin
      mask = minus_q - 1'b1;
      for (int reach = 1; reach < $bits(count_t); reach *= 2) mask |= mask >> reach;
      pick = random_i & mask;
      accept = pick < minus_q;
      word_o = {pick >= plus_q, pick >= zero_q, earlier_q};
      write_o = accept && minus_q[2:0] == 3'd1;
      address_o = blocks_i - 1'b1 - minus_q[10:3];
    end
  end

  always_ff @(posedge clk_i) begin
    if (clear_i) begin
      {zero_q, plus_q, minus_q, earlier_q} <= '0;
    end else if (advance_i && start_i) begin
      zero_q  <= count_t'(blocks_i) << 2;
      plus_q  <= (count_t'(blocks_i) << 2) + (count_t'(blocks_i) << 1);
      minus_q <= count_t'(blocks_i) << 3;
    end else if (advance_i && accept) begin
      if (pick < zero_q) zero_q <= zero_q - 1'b1;
      if (pick < plus_q) plus_q <= plus_q - 1'b1;
      minus_q   <= minus_q - 1'b1;
      earlier_q <= word_o[Side-1:1];
    end
  end

endmodule
