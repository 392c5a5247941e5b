// The compressed ciphertext, as one matrix (c1 | c2). c1 lies in RAM_C, a bank for each row with
// eight columns to a word, and c2 in registers.
//
// Decapsulation leaves the received ciphertext here, and compares each block of the re-encryption
// with it in the cycle in which an encryption would write that block.
module pqvp_scloud_ram_c
  import pqvp_scloud_pkg::*;
(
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

    input  tokens_t       tokens_i,
    input  block_t        result_i,
    output block_t        block_o,    // in the cycle after its read
    output logic    [3:0] pad_o,
    output logic          differs_o,  // from the re-encryption
    output accesses_t     accesses_o
);

  // The packed formats bring the two parts at different times, so each has write lanes of its own.
  typedef struct packed {
    logic [Side-1:0][3:0] high;
    logic [Side-1:0][7:0] low;
  } split_t;

  function automatic split_t split(line_t line);
    split_t word;
    for (int c = 0; c < Side; c++) {word.high[c], word.low[c]} = line[c];
    return word;
  endfunction

  function automatic line_t unsplit(split_t word);
    line_t line;
    for (int c = 0; c < Side; c++) line[c] = {word.high[c], word.low[c]};
    return line;
  endfunction

  // An access to block (half, column).
  logic read, write, half, in_c2, retiring, moving_c1, moving_c2;
  index_t column, c2_column;
  token_t result;

  assign c2_column = n_blocks(level_i);
  assign in_c2 = column >= c2_column;
  assign retiring = tokens_i.retire.last && tokens_i.retire.stage inside {MultiplySB, MultiplySA};
  assign result = checking_i ? tokens_i.execute : tokens_i.retire;
  assign moving_c1 = move_i.field inside {MoveC1, MoveC1Low, MoveC1High};
  assign moving_c2 = move_i.field inside {MoveC2, MoveC2Low, MoveC2High};

  always_comb begin
    {read, write} = 2'b10;
    half = tokens_i.read.outer[0];
    column = index_t'(tokens_i.read.inner);
    if (result.last && result.stage inside {MultiplySB, MultiplySA}) begin
      {read, write} = {checking_i, !checking_i};
      half = result.half;
      column = result.outer + (result.stage == MultiplySB ? c2_column : '0);
    end else if (tokens_i.read.action == Fetch && tokens_i.read.stage == HashCiphertext) begin
      half   = tokens_i.read.half;
      column = tokens_i.read.outer;
    end else if (tokens_i.read.action == AddC2) begin
      column = c2_column + index_t'(tokens_i.read.half);
    end else begin
      read = tokens_i.read.action == Multiply && tokens_i.read.stage == MultiplyCS;
    end
  end

  banks_t enable, shown_q;
  logic [2:0] lanes;
  split_t [Banks-1:0] data;
  logic [$bits(split_t)-1:0] words[Banks];

  always_comb begin
    enable = (read || write) && !in_c2 ? half_banks(half) : '0;
    lanes = '1;
    data = '0;
    if (moving_c1) begin
      enable = banks_t'(move_i.put || move_i.get) << move_i.at.major;
      lanes = {move_i.field != MoveC1Low, {2{move_i.field != MoveC1High}}};
      data = {Banks{split(line_t'(item_i))}};
    end else if (write) begin
      for (int b = 0; b < Side; b++) data[b] = split(result_i[b]);
      data[Banks-1:Side] = data[Banks-Side-1:0];
    end
  end

  pqvp_scloud_ram #(
      .Width($bits(split_t)),
      .Lanes(3)
  ) u_ram (
      .clk_i,
      .advance_i,
      .wipe_i,
      .enable_i(enable),
      .write_i(write || move_i.put),
      .lanes_i(lanes),
      .address_i({Banks{moving_c1 ? move_i.at.minor : column}}),
      .data_i(data),
      .data_o(words),
      .accesses_o
  );

  matrix_t c2_q;
  logic [3:0] pad_q;
  logic c2_shown_q, c2_half_q, c2_column_q, differs_q;

  always_ff @(posedge clk_i) begin
    if (clear_i) begin
      c2_q <= '0;
      {shown_q, c2_shown_q, c2_half_q, c2_column_q, pad_q, differs_q} <= '0;
    end else if (advance_i) begin
      shown_q <= read ? enable : '0;
      {c2_shown_q, c2_half_q, c2_column_q} <= {read && in_c2, half, column != c2_column};

      if (write && in_c2) c2_q <= with_block(c2_q, half, column != c2_column, result_i);
      if (moving_c2 && move_i.put) begin
        for (int r = 0; r < Banks; r++) begin
          if (move_i.at.major == index_t'(r)) c2_q[r] <= c2_q[r] | item_i;
        end
        if (is_wide(level_i)) pad_q <= pad_i;  // the last row's stays
      end
      if (checking_i && retiring) differs_q <= differs_q || result_i != block_o;
    end
  end

  always_comb begin
    block_o = '0;
    if (c2_shown_q) block_o = block_of(c2_q, c2_half_q, c2_column_q);
    for (int b = 0; b < Banks; b++) if (shown_q[b]) block_o[b%Side] = unsplit(words[b]);
  end

  always_comb begin
    item_o = '0;
    if (move_i.show && moving_c1) item_o = row_t'(unsplit(words[4'(move_i.held.major)]));
    if (move_i.show && moving_c2) item_o = c2_q[4'(move_i.held.major)];
  end

  assign pad_o = pad_q;
  assign differs_o = differs_q || pad_q != '0;

  logic unused;
  assign unused = ^{move_i, tokens_i, result};

endmodule
