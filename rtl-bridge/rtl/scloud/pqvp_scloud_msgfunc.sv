// The paper's Message Function: the message, the matrix that is M or D, and the encoder and the
// decoder between them. The encoder works while the sampler does, so it costs no cycles.
module pqvp_scloud_msgfunc
  import pqvp_scloud_pkg::*;
  import pqvp_scloud_lattice_pkg::*;
(
    input logic   clk_i,
    input logic   clear_i,
    input logic   advance_i,
    input level_e level_i,

    input  move_t move_i,
    input  word_t word_i,
    output word_t word_o,
    output seed_t message_o,

    input  logic   encode_i,    // a pulse
    output logic   encoding_o,
    input  token_t execute_i,
    output block_t block_o,     // of M

    input  token_t retire_i,
    input  block_t result_i,   // of D, transposed
    input  logic   decode_i,   // until decoded_o
    output logic   decoded_o
);

  localparam int GroupBits = $bits(group_t), GroupRows = Slots / Side;

  seed_t message_q;
  label_t [1:0] fine_labels;
  matrix_t matrix_q;
  logic [1:0] group_q;
  logic encoding_q, fine, wide, last_group, encoder_last, decoder_last;
  label_t label, decoded;
  group_t noisy, encoded;

  assign fine = level_i == Level192;
  assign wide = is_wide(level_i);
  assign last_group = group_q == {wide, 1'b1};
  assign message_o = message_q;
  assign encoding_o = encoding_q;
  assign decoded_o = decoder_last && last_group;
  assign word_o = move_i.field == MoveMessage ? message_q[move_i.held.minor[1:0]] : '0;
  assign fine_labels = message_q[2:0];
  assign label = fine ? fine_labels[group_q[0]] : label_t'(message_q[group_q]);

  // A group is 32 cells, row after row: four rows of eight, or a run through rows of eleven.
  function automatic group_t group_of(logic [$bits(matrix_t)-1:0] cells, int g);
    line_t [GroupRows-1:0] rows;
    for (int r = 0; r < GroupRows; r++) begin
      rows[r] = cells[$bits(row_t)*(GroupRows*(g%2)+r)+:$bits(line_t)];
    end
    return wide ? cells[GroupBits*g+:GroupBits] : rows;
  endfunction

  function automatic matrix_t with_group(matrix_t matrix, line_t [GroupRows-1:0] rows);
    logic [$bits(matrix_t)-1:0] cells = matrix;
    for (int g = 0; g < 4; g++) if (wide && group_q == 2'(g)) cells[GroupBits*g+:GroupBits] = rows;
    for (int r = 0; r < Side; r++) begin
      if (!wide && group_q[0] == (r >= GroupRows)) begin
        cells[$bits(row_t)*r+:$bits(line_t)] = rows[r%GroupRows];
      end
    end
    return cells;
  endfunction

  always_comb begin
    noisy = '0;
    for (int g = 0; g < 4; g++) if (decode_i && group_q == 2'(g)) noisy = group_of(matrix_q, g);
  end

  always_comb begin
    block_o = '0;
    if (execute_i.action == AddMessage) begin
      block_o = block_of(matrix_q, execute_i.half, execute_i.outer[0]);
    end
  end

  pqvp_scloud_msgenc u_msgenc (
      .clk_i,
      .clear_i,
      .advance_i,
      .fine_i  (fine),
      .enable_i(encoding_q),
      .label_i (label),
      .last_o  (encoder_last),
      .group_o (encoded)
  );

  pqvp_scloud_msgdec u_msgdec (
      .clk_i,
      .clear_i,
      .advance_i,
      .fine_i  (fine),
      .enable_i(decode_i),
      .group_i (noisy),
      .last_o  (decoder_last),
      .label_o (decoded)
  );

  always_ff @(posedge clk_i) begin
    if (clear_i) begin
      {group_q, encoding_q} <= '0;
      message_q <= '0;
      matrix_q <= '0;
    end else if (advance_i) begin
      if (encoder_last || decoder_last) group_q <= last_group ? '0 : group_q + 1'b1;
      if (encode_i || (encoder_last && last_group)) encoding_q <= encode_i;

      if (encode_i) begin
        matrix_q <= '0;  // no group covers level 256's last four cells
      end else if (encoder_last) begin
        matrix_q <= with_group(matrix_q, encoded);
      end else if (retire_i.last && retire_i.stage == MultiplyCS) begin
        matrix_q <= with_block(matrix_q, retire_i.outer[0], retire_i.half, transpose(result_i));
      end

      if (move_i.put && move_i.field == MoveMessage) begin
        message_q[move_i.at.minor[1:0]] <= word_i;
      end else if (decoder_last && !fine) begin
        message_q[group_q] <= word_t'(decoded);
      end else if (decoder_last) begin
        message_q[2:0] <= group_q[0] ? {decoded, fine_labels[0]} : {fine_labels[1], decoded};
      end
    end
  end

  logic unused;
  assign unused = ^{move_i, execute_i, retire_i};

endmodule
