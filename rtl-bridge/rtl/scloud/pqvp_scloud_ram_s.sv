// RAM_S/S': a bank for each secret vector, with eight entries to a word.
module pqvp_scloud_ram_s
  import pqvp_scloud_pkg::*;
#(
    parameter int Multipliers = 1
) (
    input logic   clk_i,
    input logic   advance_i,
    input wipe_t  wipe_i,
    input level_e level_i,

    input  move_t move_i,
    input  row_t  item_i,
    output row_t  item_o,

    // The sampler's lanes, each at its own pace.
    input banks_t                 sampled_i,
    input index_t     [Banks-1:0] sampled_address_i,
    input ternaries_t [Banks-1:0] sampled_word_i,

    input  token_t     read_i,
    output ternaries_t vectors_o[Banks],
    output accesses_t  accesses_o
);

  banks_t enable;
  logic write;
  index_t [Banks-1:0] address;
  ternaries_t [Banks-1:0] data;

  always_comb begin
    enable = sampled_i;
    write = 1'b1;
    address = sampled_address_i;
    data = sampled_word_i;
    if (move_i.field == MoveS) begin
      enable = banks_t'(move_i.put || move_i.get) << move_i.at.major;
      write = move_i.put;
      address = {Banks{move_i.at.minor}};
      data = {Banks{ternaries_t'(item_i)}};
    end else if (read_i.action == Multiply) begin
      enable = read_i.stage inside {MultiplyAS, MultiplyCS} ? nbar_banks(level_i) :
          mbar_banks(level_i);
      if (Multipliers == 1) enable &= half_banks(read_i.half);
      write   = 1'b0;
      address = {Banks{index_t'(read_i.inner)}};
    end
  end

  pqvp_scloud_ram #(
      .Width($bits(ternaries_t))
  ) u_ram (
      .clk_i,
      .advance_i,
      .wipe_i,
      .enable_i(enable),
      .write_i(write),
      .lanes_i(1'b1),
      .address_i(address),
      .data_i(data),
      .data_o(vectors_o),
      .accesses_o
  );

  assign item_o = move_i.field == MoveS ? row_t'(vectors_o[4'(move_i.held.major)]) : '0;

  logic unused;
  assign unused = ^{move_i, item_i, read_i};

endmodule
