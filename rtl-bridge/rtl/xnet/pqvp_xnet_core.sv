// The x-net polynomial multiplier, as a core for the shell. docs/designs/xnet.md describes it.
//
// Our implementation of the datapath in Antognazza, Barenghi, Pelosi and Susella, "An Efficient
// Unified Architecture for Polynomial Multiplications in Lattice-Based Cryptoschemes".
module pqvp_xnet_core
  import pqvp_core_pkg::*;
  import pqvp_multiplier_pkg::*;
  import pqvp_xnet_pkg::*;
#(
    parameter int Alpha = 4,  // small coefficients loaded a cycle, 1 to 16
    parameter int Beta = 1,  // large coefficients multiplied a cycle, 1 to 8
    parameter int Gamma = 1,  // product coefficients read a cycle, 1 to 16
    parameter int ReduceAtReadout = 0,  // 1: wide accumulators and Barrett units, if a q is prime
    parameter int LongestSum = 4,  // products that wide accumulators can add up, 1 to 4
    parameter int Unified = 0,  // 1: every ring up to N, whatever Q, Modulus and SmallMax say
    parameter int WithoutSaber = 0,  // 1: a unified core leaves out Saber's rings
    parameter int N = 256,
    parameter int Q = 8192,
    parameter int Modulus = 0,  // a modulus_e
    parameter int SmallMax = 4  // small coefficients lie in [-SmallMax, SmallMax]
) (
    input  logic  clk_i,
    input  logic  rst_ni,
    input  logic  clear_i,
    input  logic  start_i,
    input  job_t  job_i,
    output step_t step_o,
    input  logic  advance_i,

    input  logic [ 8*Alpha-1:0] in0_i,  // small
    input  logic [ 16*Beta-1:0] in1_i,  // large
    input  logic [         7:0] in2_i,
    output logic [16*Gamma-1:0] out_o   // product
);

  localparam ring_set_t Rings = supported_rings(
      Unified != 0, WithoutSaber != 0, {count_t'(N), q_t'(Q), 2'(Modulus), 3'(SmallMax)}
  );
  localparam bit AnyPrime = Unified != 0 || is_prime(q_t'(Q));
  localparam bit HasBarrett = AnyPrime && ReduceAtReadout != 0;
  localparam int Reach = largest_reach(Rings);
  localparam int SmallBits = $clog2(Reach + 1) + 1;
  localparam int LargeBits = sum_bits(Rings, 0);
  localparam int SumBits = sum_bits(Rings, HasBarrett ? LongestSum : 0);

  if (Alpha < 1 || Alpha > 16 || Beta < 1 || Beta > 8 || Gamma < 1 || Gamma > 16) begin : g_bad_word
    $error("Alpha and Gamma must be from 1 to 16, and Beta from 1 to 8");
  end
  if (LongestSum < 1 || LongestSum > 4) begin : g_bad_sum
    $error("LongestSum must be from 1 to 4");
  end
  if (n_of(longest_ring(Rings)) != N) begin : g_bad_ring
    $error("N, Q, Modulus and SmallMax must describe a ring of pqvp_xnet_pkg");
  end

  lane_op_e op;
  setup_t setup;
  q_t q;
  logic [2:0] small_max;
  logic bad_operand, zeroized;

  // Every lane reads q, and Verilator does not find a constant inside a struct this wide.
  assign q = Unified != 0 ? setup.ring.quotient.q : q_t'(Q);

  pqvp_xnet_control #(
      .Rings(Rings),
      .Unified(Unified != 0),
      .N(N),
      .Alpha(Alpha),
      .Beta(Beta),
      .Gamma(Gamma),
      .HasBarrett(HasBarrett),
      .LongestSum(LongestSum),
      .SumBits(SumBits)
  ) u_control (
      .clk_i,
      .rst_ni,
      .clear_i,
      .start_i,
      .job_i,
      .step_o,
      .advance_i,
      .bad_operand_i(bad_operand),
      .op_o(op),
      .setup_o(setup),
      .small_max_o(small_max),
      .zeroized_o(zeroized)
  );

  logic [SmallBits-1:0] small_word[Alpha];
  logic [LargeBits-1:0] multiples[Beta][2**SmallBits];
  logic [SumBits-1:0] sums[Gamma];
  logic [Alpha-1:0] bad_small;
  logic [Beta-1:0] bad_large;

  for (genvar i = 0; i < Alpha; i++) begin : g_small
    assign bad_small[i]  = out_of_range(in0_i[8*i+:8], small_max);
    assign small_word[i] = in0_i[8*i+:SmallBits];
  end

  for (genvar j = 0; j < Beta; j++) begin : g_large
    assign bad_large[j] = is_prime(q) && in1_i[16*j+:16] >= 16'(q);

    pqvp_xnet_multiples #(
        .Reach(Reach),
        .SmallBits(SmallBits),
        .LargeBits(LargeBits)
    ) u_multiples (
        .clk_i,
        .advance_i,
        .q_i(q),
        .expect_zero_i(zeroized),
        .valid_i(step_o.take[1]),
        .large_i(in1_i[16*j+:LargeBits]),
        .multiples_o(multiples[j])
    );
  end

  assign bad_operand = (step_o.take[0] && |bad_small) || (step_o.take[1] && |bad_large);

  pqvp_xnet_array #(
      .Rings(Rings),
      .N(N),
      .Alpha(Alpha),
      .Beta(Beta),
      .Gamma(Gamma),
      .SmallBits(SmallBits),
      .LargeBits(LargeBits),
      .SumBits(SumBits),
      .Reduce(AnyPrime && !HasBarrett)
  ) u_array (
      .clk_i,
      .advance_i,
      .op_i(op),
      .n_i(setup.ring.quotient.n),
      .q_i(q),
      .modulus_i(setup.ring.quotient.modulus),
      .small_words_i(setup.small_words),
      .product_words_i(setup.product_words),
      .expect_zero_i(zeroized),
      .small_i(small_word),
      .multiples_i(multiples),
      .sums_o(sums)
  );

  for (genvar i = 0; i < Gamma; i++) begin : g_product
    if (HasBarrett) begin : g_barrett
      logic [LargeBits-1:0] residue;

      pqvp_xnet_barrett #(
          .SumBits  (SumBits),
          .LargeBits(LargeBits)
      ) u_barrett (
          .clk_i,
          .advance_i,
          .q_i(q),
          .reciprocal_i(setup.reciprocal),
          .expect_zero_i(zeroized),
          .sum_i(sums[i]),
          .residue_o(residue)
      );

      // A power of two needs only truncation, so it bypasses the unit and its latency.
      assign out_o[16*i+:16] = is_prime(q) ? 16'(residue) : 16'(sums[i]) & (16'(q) - 1'b1);
    end else begin : g_reduced
      assign out_o[16*i+:16] = 16'(sums[i]);
    end
  end

  logic unused;
  assign unused = ^{in2_i, setup};

endmodule
