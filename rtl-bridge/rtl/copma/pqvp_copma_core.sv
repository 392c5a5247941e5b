// The COPMA polynomial multiplier, as a core for the shell. docs/designs/copma.md describes it.
//
// Our implementation of the datapath in He, Tu, Bao, Sousa and Xie, "COPMA: Compact and Optimized
// Polynomial Multiplier Accelerator for High-Performance Implementation of LWR-Based PQC".
module pqvp_copma_core
  import pqvp_core_pkg::*;
  import pqvp_multiplier_pkg::*;
#(
    parameter int V = 64,  // coefficients in a subpolynomial: a power of two from 4 to 128
    parameter int SmallMax = 4  // the largest multiple: 5 for LightSaber, 4 Saber, 3 FireSaber
) (
    input  logic  clk_i,
    input  logic  rst_ni,
    input  logic  clear_i,
    input  logic  start_i,
    input  job_t  job_i,
    output step_t step_o,
    input  logic  advance_i,

    input  logic [     7:0] in0_i,  // B, the small operand
    input  logic [    15:0] in1_i,  // D, the large one
    input  logic [     7:0] in2_i,
    output logic [16*V-1:0] out_o   // W
);

  localparam int N = 256;
  localparam int LargeBits = 13;

  if (V < 4 || V > 128 || N % V != 0) begin : g_bad_v
    $error("V must be a power of two from 4 to 128");
  end
  if (SmallMax < 3 || SmallMax > 5) begin : g_bad_small_max
    $error("SmallMax must be from 3 to 5");
  end

  command_t command;
  magnitude_t small_max;
  sign_magnitude_t b;
  error_e error;
  logic bad_small, refused, done, zeroized;
  logic load, calculate, jump, shift_out, reset;
  logic [V-1:0][LargeBits-1:0] w;

  assign command   = job_i.command;
  assign small_max = saber_small_max(command.ring);

  pqvp_job_check #(
      .Sums(1'b1)
  ) u_check (
      .clk_i,
      .rst_ni,
      .clear_i,
      .start_i,
      .job_i,
      .advance_i,
      .known_ring_i(small_max != '0 && small_max <= magnitude_t'(SmallMax)),
      .small_bytes_i(length_t'(N)),
      .large_bytes_i(length_t'(2 * N)),
      .can_add_i(done),
      .bad_operand_i(step_o.take[0] && bad_small),
      .last_i(step_o.last),
      .error_o(error),
      .refused_o(refused),
      .zeroized_o(zeroized)
  );

  pqvp_copma_control #(
      .N(N),
      .V(V)
  ) u_control (
      .clk_i,
      .rst_ni,
      .clear_i,
      .start_i,
      .step_o,
      .advance_i,
      .zeroize_i(job_i.zeroize),
      .accumulate_i(command.accumulate),
      .keep_i(command.keep),
      .error_i(error),
      .refused_i(refused),
      .done_o(done),
      .load_o(load),
      .calculate_o(calculate),
      .jump_o(jump),
      .shift_out_o(shift_out),
      .reset_o(reset)
  );

  pqvp_sign_magnitude u_sign_magnitude (
      .byte_i(job_i.zeroize ? '0 : in0_i),
      .small_max_i(small_max),
      .small_o(b),
      .bad_o(bad_small)
  );

  pqvp_copma_datapath #(
      .N(N),
      .V(V),
      .LargeBits(LargeBits),
      .SmallMax(SmallMax)
  ) u_datapath (
      .clk_i,
      .advance_i,
      .expect_zero_i(zeroized),
      .load_d_i(load),
      .load_b_i(load),
      .calculate_i(calculate),
      .jump_i(jump),
      .shift_out_i(shift_out),
      .reset_i(reset),
      .d_i(job_i.zeroize ? '0 : in1_i[LargeBits-1:0]),
      .b_i(b),
      .w_o(w)
  );

  for (genvar i = 0; i < V; i++) begin : g_out
    assign out_o[16*i+:16] = 16'(w[i]);
  end

  logic unused;
  assign unused = ^{in1_i, in2_i, command};

endmodule
