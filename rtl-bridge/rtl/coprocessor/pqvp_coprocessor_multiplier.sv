// COPMA on the 64-bit data bus. It loads B and then D a word a cycle, and adds up products until
// it is told to read the sum out.
module pqvp_coprocessor_multiplier
  import pqvp_coprocessor_pkg::*;
#(
    parameter int V = 64,
    parameter int OutputBits = 64  // divides V * QBits
) (
    input logic clk_i,
    input logic forget_i,       // drop the sum
    input logic wipe_i,         // for at least N cycles, with word_i zero
    input logic expect_zero_i,  // for the assertions only

    input logic     start_i,
    input logic     read_out_i,       // with start_i: give the sum, instead of adding a product
    input address_t large_address_i,
    input address_t small_address_i,
    input logic     enable_i,

    output read_t  read_o,
    input  word_t  word_i,
    output logic   valid_o,
    output word_t  group_o,
    output logic   last_o,
    output logic   bad_o,       // a magnitude in B is above SmallMax
    output logic   holds_sum_o,
    output block_e block_o
);

  localparam int U = N / V;  // subpolynomials
  localparam int SmallWords = N * SmallBits / 64;
  localparam int LoadWords = SmallWords + N * QBits / 64;
  localparam int Chunks = V * QBits / OutputBits;  // of a subpolynomial

  typedef enum logic [1:0] {
    Load,
    Calculate,
    Output
  } state_e;

  // The inner count runs through the subpolynomials in Calculate, and through the chunks in Output.
  typedef logic [$clog2(N)-1:0] index_t;

  state_e state_q;
  index_t inner_q, outer_q;
  address_t address_q;
  logic inner_ends, outer_ends, load_b, load_d, calculate;
  logic [V-1:0][QBits-1:0] w;

  // In Load, word k is asked for at count k and arrives at count k + 1.
  always_comb begin
    case (state_q)
      Load: inner_ends = inner_q == index_t'(LoadWords);
      Calculate: inner_ends = inner_q == index_t'(U - 1);
      default: inner_ends = inner_q == index_t'(Chunks - 1);
    endcase
  end

  assign outer_ends = outer_q == (calculate ? index_t'(N - 1) : index_t'(U - 1));
  assign read_o = '{valid: state_q == Load && !inner_ends, address: address_q};
  assign load_b = state_q == Load && inner_q != '0 && inner_q <= index_t'(SmallWords);
  assign load_d = state_q == Load && inner_q > index_t'(SmallWords);
  assign calculate = state_q == Calculate;
  assign valid_o = state_q == Output;
  assign last_o = state_q != Load && inner_ends && outer_ends;
  assign block_o = calculate ? BlockCopmaCalculate : valid_o ? BlockCopmaOutput : BlockCopmaLoad;

  always_ff @(posedge clk_i) begin
    if (start_i) begin
      state_q   <= read_out_i ? Output : Load;
      inner_q   <= '0;
      outer_q   <= '0;
      address_q <= small_address_i;
    end else if (enable_i) begin
      inner_q <= inner_ends ? '0 : inner_q + 1'b1;
      if (state_q == Load) begin
        address_q <= inner_q == index_t'(SmallWords - 1) ? large_address_i : address_q + 1'b1;
        if (inner_ends) state_q <= Calculate;
      end else if (inner_ends) begin
        outer_q <= outer_q + 1'b1;
      end
    end

    if (forget_i) holds_sum_o <= 1'b0;
    else if (enable_i && last_o) holds_sum_o <= calculate;
  end

  always_comb begin
    bad_o = 1'b0;
    if (load_b) begin
      for (int i = 0; i < 64 / SmallBits; i++) bad_o |= word_i[SmallBits*i+:3] > 3'(SmallMax);
    end
  end

  pqvp_copma_datapath #(
      .N(N),
      .V(V),
      .LargeBits(QBits),
      .SmallMax(SmallMax),
      .DLoadBits(64),
      .BLoadBits(64)
  ) u_datapath (
      .clk_i,
      .advance_i(enable_i || wipe_i),
      .expect_zero_i,
      .load_d_i(wipe_i || load_d),
      .load_b_i(wipe_i || load_b),
      .calculate_i(!wipe_i && calculate),
      .jump_i(!wipe_i && calculate && inner_ends),
      .shift_out_i(wipe_i || (valid_o && inner_ends)),
      .reset_i(wipe_i || (!holds_sum_o && outer_q == '0)),
      .d_i(word_i),
      .b_i(word_i),
      .w_o(w)
  );

  logic [V*QBits-1:0] tails;

  always_comb begin
    tails   = '0;
    group_o = '0;
    if (valid_o) begin
      for (int i = 0; i < V; i++) tails[QBits*i+:QBits] = w[i];
      for (int i = 0; i < Chunks; i++) begin
        if (inner_q == index_t'(i)) group_o = word_t'(tails[OutputBits*i+:OutputBits]);
      end
    end
  end

endmodule
