// The paper's Memory module: the secret vectors, the public matrix B and the ciphertext.
module pqvp_scloud_memory
  import pqvp_scloud_pkg::*;
#(
    parameter int Multipliers = 1
) (
    input logic   clk_i,
    input logic   clear_i,
    input logic   advance_i,
    input wipe_t  wipe_i,
    input level_e level_i,
    input logic   checking_i,

    input  move_t       move_i,
    input  row_t        item_i,
    input  logic  [3:0] pad_i,
    output row_t        item_o,

    input banks_t                 sampled_i,
    input index_t     [Banks-1:0] sampled_address_i,
    input ternaries_t [Banks-1:0] sampled_word_i,

    input  tokens_t          tokens_i,
    input  block_t           result_i,
    output ternaries_t       vectors_o [Banks],
    output block_t           b_o,
    output block_t           c_o,
    output logic       [3:0] pad_o,
    output logic             differs_o,
    output accesses_t  [2:0] accesses_o
);

  row_t s_item, b_item, c_item;

  assign item_o = s_item | b_item | c_item;

  pqvp_scloud_ram_s #(
      .Multipliers(Multipliers)
  ) u_ram_s (
      .clk_i,
      .advance_i,
      .wipe_i,
      .level_i,
      .move_i,
      .item_i,
      .item_o(s_item),
      .sampled_i,
      .sampled_address_i,
      .sampled_word_i,
      .read_i(tokens_i.read),
      .vectors_o,
      .accesses_o(accesses_o[0])
  );

  pqvp_scloud_ram_b u_ram_b (
      .clk_i,
      .clear_i,
      .advance_i,
      .wipe_i,
      .level_i,
      .move_i,
      .item_i,
      .item_o(b_item),
      .tokens_i,
      .result_i,
      .block_o(b_o),
      .accesses_o(accesses_o[1])
  );

  pqvp_scloud_ram_c u_ram_c (
      .clk_i,
      .clear_i,
      .advance_i,
      .wipe_i,
      .level_i,
      .checking_i,
      .move_i,
      .item_i,
      .pad_i,
      .item_o(c_item),
      .tokens_i,
      .result_i,
      .block_o(c_o),
      .pad_o,
      .differs_o,
      .accesses_o(accesses_o[2])
  );

endmodule
