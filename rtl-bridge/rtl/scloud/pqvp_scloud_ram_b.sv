// RAM_B: a bank for each column of B, with eight rows to a word.
module pqvp_scloud_ram_b
  import pqvp_scloud_pkg::*;
(
    input logic   clk_i,
    input logic   clear_i,
    input logic   advance_i,
    input wipe_t  wipe_i,
    input level_e level_i,

    input  move_t move_i,
    input  row_t  item_i,
    output row_t  item_o,

    // Both blocks are [column][row].
    input  tokens_t   tokens_i,
    input  block_t    result_i,
    output block_t    block_o,    // in the cycle after its read
    output accesses_t accesses_o
);

  banks_t enable, shown_q;
  logic write, moving;
  logic [Side-1:0] lanes;
  index_t address;
  line_t [Banks-1:0] data;
  line_t words[Banks];

  assign moving = move_i.field == MoveB;

  always_comb begin
    enable = '0;
    write = 1'b0;
    lanes = '1;
    address = '0;
    data = '0;
    if (moving) begin
      if (move_i.put || (move_i.get && move_i.at.minor == '0)) enable = '1;
      write = move_i.put;
      lanes = Side'(1) << move_i.at.minor;
      address = move_i.at.major;
      for (int b = 0; b < Columns; b++) data[b] = {Side{item_i[b]}};
    end else if (tokens_i.retire.last && tokens_i.retire.stage == MultiplyAS) begin
      enable = half_banks(tokens_i.retire.half);
      write = 1'b1;
      address = tokens_i.retire.outer;
      data = {result_i[Banks-Side-1:0], result_i};
    end else if (tokens_i.read.action == Multiply && tokens_i.read.stage == MultiplySB) begin
      enable  = half_banks(tokens_i.read.outer[0]);
      address = index_t'(tokens_i.read.inner);
    end else if (tokens_i.read.action == Fetch && tokens_i.read.stage == HashKey) begin
      enable  = half_banks(tokens_i.read.half);
      address = tokens_i.read.outer;
    end
    enable &= nbar_banks(level_i);
  end

  pqvp_scloud_ram #(
      .Width($bits(line_t)),
      .Lanes(Side)
  ) u_ram (
      .clk_i,
      .advance_i,
      .wipe_i,
      .enable_i(enable),
      .write_i(write),
      .lanes_i(lanes),
      .address_i({Banks{address}}),
      .data_i(data),
      .data_o(words),
      .accesses_o
  );

  always_ff @(posedge clk_i) begin
    if (clear_i) shown_q <= '0;
    else if (advance_i) shown_q <= write || moving ? '0 : enable;
  end

  always_comb begin
    block_o = '0;
    for (int b = 0; b < Banks; b++) if (shown_q[b]) block_o[b%Side] = words[b];
  end

  always_comb begin
    item_o = '0;
    if (moving && move_i.show) begin
      for (int b = 0; b < Columns; b++) item_o[b] = words[b][3'(move_i.held.minor)];
    end
  end

  logic unused;
  assign unused = ^{move_i, tokens_i};

endmodule
