// The paper's Matrix Multiplier: the block multipliers, the transposers that let them do left and
// right products alike, and the compression of their results.
//
// A sum's first index is always that of the secret vector, so for A S and C1 S, where the vectors
// are columns, addends and results are transposed.
module pqvp_scloud_matm
  import pqvp_scloud_pkg::*;
#(
    parameter int Multipliers = 1
) (
    input logic   clk_i,
    input logic   clear_i,
    input logic   advance_i,
    input level_e level_i,

    input token_t     execute_i,
    input ternaries_t vectors_i[Banks],
    input block_t     uniform_i,
    input block_t     noise_i,
    input block_t     message_i,
    input block_t     b_i,               // [column][row]
    input block_t     c_i,

    input  token_t       retire_i,
    output block_t       result_o,
    output logic   [7:0] products_o
);

  localparam int Extra = Banks - Side;  // vectors in the second half

  // The bits that compression drops.
  logic [2:0] c1_shift, c2_shift;

  assign c1_shift = 3'(by_level(level_i, 3, 0, 2));
  assign c2_shift = 3'(by_level(level_i, 5, 2, 5));

  logic multiply, add, negate, transposed;
  block_t operand;

  assign multiply = execute_i.action == Multiply;
  assign add = execute_i.action inside {AddNoise, AddMessage, AddC2};
  assign negate = execute_i.stage == MultiplyCS;
  assign transposed = (multiply && execute_i.stage == MultiplySA) ||
      (add && execute_i.stage inside {MultiplyAS, MultiplyCS});

  always_comb begin
    operand = '0;
    if (execute_i.stage == MultiplyCS) begin
      for (int r = 0; r < Side; r++) begin
        for (int c = 0; c < Side; c++) operand[r][c] = c_i[r][c] << (add ? c2_shift : c1_shift);
      end
    end else if (multiply) begin
      operand = execute_i.stage == MultiplySB ? b_i : uniform_i;
    end else if (add) begin
      operand = execute_i.action == AddNoise ? noise_i : message_i;
    end
    if (transposed) operand = transpose(operand);
  end

  ternaries_t [Side-1:0] first_half;
  ternaries_t [Extra-1:0] second_half;
  block_t sums;
  line_t [Extra-1:0] second_sums;
  logic second_pass;

  for (genvar v = 0; v < Side; v++) begin : g_vector
    assign first_half[v] = vectors_i[v];
    if (v < Extra) begin : g_extra
      assign second_half[v] = vectors_i[Side+v];
    end
  end

  assign second_pass = Multipliers == 1 && execute_i.half;

  pqvp_scloud_block_multiplier u_multiplier (
      .clk_i,
      .clear_i,
      .advance_i,
      .multiply_i(multiply),
      .add_i(add && (second_pass || !execute_i.half)),
      .first_i(execute_i.first),
      .negate_i(negate),
      .vectors_i({first_half[Side-1:Extra], second_pass ? second_half : first_half[Extra-1:0]}),
      .block_i(operand),
      .sums_o(sums)
  );

  if (Multipliers == 2) begin : g_second
    pqvp_scloud_block_multiplier #(
        .Vectors(Extra)
    ) u_multiplier (
        .clk_i,
        .clear_i,
        .advance_i,
        .multiply_i(multiply && is_wide(level_i)),
        .add_i(add && execute_i.half),
        .first_i(execute_i.first),
        .negate_i(negate),
        .vectors_i(second_half),
        .block_i(operand),
        .sums_o(second_sums)
    );
  end else begin : g_second_pass
    assign second_sums = sums[Extra-1:0];
  end

  assign products_o = !multiply ? 8'd0 : is_wide(level_i) ? 8'(Multipliers) : 8'd1;

  // c1 is rounded with ties upwards, c2 with ties to the odd value. Cells beyond mbar and nbar are
  // zero, as they are in the stored ciphertext with which decapsulation compares them.
  always_comb begin
    automatic logic odd = retire_i.stage == MultiplySB;
    automatic logic [2:0] shift = odd ? c2_shift : retire_i.stage == MultiplySA ? c1_shift : '0;
    automatic cell_t unit = cell_t'(1) << shift;
    automatic cell_t sum = '0;

    result_o = '0;
    if (retire_i.last && retire_i.action != Absorb) begin
      result_o = retire_i.half ? block_t'(second_sums) : sums;
      for (int v = 0; v < Side; v++) begin
        for (int e = 0; e < Side; e++) begin
          sum = result_o[v][e];
          sum += (unit >> 1) - cell_t'(odd && (sum & unit) != '0);
          result_o[v][e] = odd && retire_i.outer[0] && Side + e >= Columns ? '0 : sum >> shift;
        end
      end
    end
  end

  logic unused;
  assign unused = ^{execute_i, retire_i};

endmodule
