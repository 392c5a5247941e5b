// The reading half of the data bus manager: gives a block a group of each operand in a cycle.
// The RAM has one read port, so each word of operand b takes a cycle of its own.
module pqvp_coprocessor_operands
  import pqvp_coprocessor_pkg::*;
(
    input logic clk_i,
    input logic wipe_i,
    input logic expect_zero_i,  // for the assertions only

    input logic     start_i,
    input count_t   groups_i,
    input address_t a_address_i,
    input address_t b_address_i,
    input bits_t    a_bits_i,
    input bits_t    b_bits_i,
    input logic     enable_i,

    output read_t read_o,
    input  word_t word_i,

    output logic  valid_o,
    output logic  last_o,
    output word_t a_o,
    output word_t b_o
);

  localparam int Latency = 2;  // of pqvp_coprocessor_reader

  count_t left_q;
  logic [Latency-1:0] valid_q;
  logic b_ahead_q;  // the next group of b is already on its way
  logic b_turn, a_step, b_step;
  read_t a_read, b_read;

  assign b_step = left_q != '0 && !b_ahead_q;
  assign b_turn = b_step && b_read.valid;
  assign a_step = left_q != '0 && !b_turn;
  assign read_o = b_turn ? b_read : '{valid: a_step && a_read.valid, address: a_read.address};

  always_ff @(posedge clk_i) begin
    if (start_i) begin
      left_q <= groups_i;
      valid_q <= '0;
      b_ahead_q <= 1'b0;
    end else if (enable_i) begin
      if (a_step) left_q <= left_q - 1'b1;
      valid_q   <= {valid_q[0], a_step};
      b_ahead_q <= b_turn;
    end
  end

  assign valid_o = valid_q[1];
  assign last_o  = valid_q == 2'b10 && left_q == '0;

  pqvp_coprocessor_reader u_a (
      .clk_i,
      .wipe_i,
      .expect_zero_i,
      .start_i,
      .address_i(a_address_i),
      .bits_i(a_bits_i),
      .enable_i,
      .step_i(a_step),
      .read_o(a_read),
      .word_i,
      .group_o(a_o)
  );

  pqvp_coprocessor_reader u_b (
      .clk_i,
      .wipe_i,
      .expect_zero_i,
      .start_i,
      .address_i(b_address_i),
      .bits_i(b_bits_i),
      .enable_i,
      .step_i(b_step),
      .read_o(b_read),
      .word_i,
      .group_o(b_o)
  );

endmodule
