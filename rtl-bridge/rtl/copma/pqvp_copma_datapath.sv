// W += D * B modulo x^N + 1 and 2^LargeBits: all of COPMA but its control unit.
//
// Load both operands, x^0 first. Then calculate for N rounds of N / V cycles, with jump_i in the
// last cycle of each. That leaves the sum's lowest V coefficients at w_o, and each shift_out_i
// brings the next V. After N / V of those the sum is back in place, and more can be added to it.
module pqvp_copma_datapath
  import pqvp_multiplier_pkg::*;
#(
    parameter int N = 256,
    parameter int V = 64,  // divides N, and is at most N / 2
    parameter int LargeBits = 13,
    parameter int SmallMax = 4,
    // Bits loaded a cycle. Any width up to 64 that divides the packed operand's will do.
    parameter int DLoadBits = LargeBits,
    parameter int BLoadBits = $bits(sign_magnitude_t)
) (
    input logic clk_i,
    input logic advance_i,
    input logic expect_zero_i,  // for the assertions only

    input logic load_d_i,
    input logic load_b_i,
    input logic calculate_i,  // with neither load, nor shift_out_i
    input logic jump_i,       // only with calculate_i
    input logic shift_out_i,
    input logic reset_i,      // the accumulators drop the sums that leave their tails

    input  logic [DLoadBits-1:0]                d_i,
    input  logic [BLoadBits-1:0]                b_i,  // in sign-magnitude
    output logic [        V-1:0][LargeBits-1:0] w_o
);

  logic [LargeBits-1:0] d;
  logic [V-1:0][LargeBits-1:0] products;
  sign_magnitude_t [V-1:0] b;

  pqvp_copma_csr1 #(
      .N(N),
      .LargeBits(LargeBits),
      .LoadBits(DLoadBits)
  ) u_csr1 (
      .clk_i,
      .expect_zero_i,
      .load_i (advance_i && load_d_i),
      .shift_i(advance_i && jump_i),
      .d_i,
      .d_o    (d)
  );

  pqvp_copma_csr2 #(
      .N(N),
      .V(V),
      .LoadBits(BLoadBits)
  ) u_csr2 (
      .clk_i,
      .expect_zero_i,
      .load_i (advance_i && load_b_i),
      .shift_i(advance_i && calculate_i),
      .jump_i,
      .b_i,
      .b_o    (b)
  );

  pqvp_copma_multiplication #(
      .V(V),
      .LargeBits(LargeBits),
      .SmallMax(SmallMax)
  ) u_multiplication (
      .d_i(calculate_i ? d : '0),
      .b_i(b),
      .products_o(products)
  );

  pqvp_copma_accumulation #(
      .N(N),
      .V(V),
      .LargeBits(LargeBits)
  ) u_accumulation (
      .clk_i,
      .expect_zero_i,
      .shift_i(advance_i && (calculate_i || shift_out_i)),
      .reset_i,
      .products_i(products),
      .w_o
  );

endmodule
