// The Keccak block: a sponge that reads the data RAM one word ahead, from the cycle of start_i.
module pqvp_coprocessor_keccak
  import pqvp_coprocessor_pkg::*;
(
    input logic clk_i,
    input logic wipe_i,
    input logic expect_zero_i,  // for the assertion only

    input logic           start_i,
    input logic     [1:0] function_i,
    input address_t       address_i,
    input count_t         in_words_i,
    input count_t         out_words_i,
    input logic           enable_i,

    output read_t read_o,
    input  word_t word_i,
    output logic  valid_o,
    output word_t word_o,
    output logic  last_o
);

  address_t address_q;
  logic take, permute;
  logic [1:0] held_function;

  assign read_o = '{valid: start_i || take, address: start_i ? address_i : address_q};

  always_ff @(posedge clk_i) begin
    if (start_i || (enable_i && take)) address_q <= read_o.address + 1'b1;
  end

  pqvp_keccak_sponge #(
      .RoundsPerCycle(1),
      .LengthBits($bits(count_t) + 3)
  ) u_sponge (
      .clk_i,
      .expect_zero_i,
      .start_i(start_i || wipe_i),
      .fresh_i(1'b1),
      .function_i,
      .open_i(1'b0),
      .in_bytes_i({in_words_i, 3'b0}),
      .out_bytes_i({out_words_i, 3'b0}),
      .advance_i(enable_i),
      .permute_o(permute),
      .take_o(take),
      .give_o(valid_o),
      .last_o,
      .word_i,
      .word_o,
      .function_o(held_function)
  );

  logic unused;
  assign unused = ^{permute, held_function};

endmodule
