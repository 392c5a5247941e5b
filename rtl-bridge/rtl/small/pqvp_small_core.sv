// The SMALL polynomial multiplier, as a core for the shell. docs/designs/small.md describes it.
//
// Our implementation of the datapath in Xie, He, Oliva Madrigal and Koc, "SMALL: Scalable Matrix
// Originated Large Integer Polynomial Multiplication Accelerator for Lattice-based Post-Quantum
// Cryptography".
module pqvp_small_core
  import pqvp_core_pkg::*;
  import pqvp_multiplier_pkg::*;
#(
    parameter int U = 4,  // the side of a block: 1, 2, 4 or 8
    parameter int N = 256,  // 256, or 512 for a binary ring
    parameter int SmallMax = 4,  // 5 for LightSaber, 4 Saber, 3 FireSaber, 1 a binary ring
    parameter int BinaryRing = 0,  // the id of that ring, if SmallMax is 1
    localparam bit Binary = SmallMax == 1,
    localparam int LargeBytes = Binary ? 1 : 2
) (
    input  logic  clk_i,
    input  logic  rst_ni,
    input  logic  clear_i,
    input  logic  start_i,
    input  job_t  job_i,
    output step_t step_o,
    input  logic  advance_i,

    input  logic [             7:0] in0_i,  // D, the small operand
    input  logic [8*LargeBytes-1:0] in1_i,  // G, the large one, top coefficient first
    input  logic [             7:0] in2_i,
    output logic [8*LargeBytes-1:0] out_o   // W
);

  localparam int LargeBits = Binary ? 8 : 13;
  localparam int SmallBits = Binary ? 1 : $bits(sign_magnitude_t);

  if (!(U inside {1, 2, 4, 8})) begin : g_bad_u
    $error("U must be 1, 2, 4 or 8");
  end
  if (Binary ? !(N inside {256, 512}) : N != 256 || SmallMax < 3 || SmallMax > 5) begin : g_bad_ring
    $error("N and SmallMax must describe a ring of Saber or of binary Ring-LWE");
  end

  command_t command;
  error_e error;
  logic known_ring, bad_small, refused, zeroized;
  logic new_byte, calculate, row_ends, negate_path1, negate_path2;
  logic [U-1:0] load;

  assign command = job_i.command;

  pqvp_job_check u_check (
      .clk_i,
      .rst_ni,
      .clear_i,
      .start_i,
      .job_i,
      .advance_i,
      .known_ring_i(known_ring),
      .small_bytes_i(length_t'(Binary ? N / 8 : N)),
      .large_bytes_i(length_t'(N * LargeBytes)),
      .can_add_i(1'b0),
      .bad_operand_i(step_o.take[0] && bad_small),
      .last_i(step_o.last),
      .error_o(error),
      .refused_o(refused),
      .zeroized_o(zeroized)
  );

  pqvp_small_control #(
      .N(N),
      .U(U),
      .Binary(Binary)
  ) u_control (
      .clk_i,
      .rst_ni,
      .clear_i,
      .start_i,
      .step_o,
      .advance_i,
      .zeroize_i(job_i.zeroize),
      .error_i(error),
      .refused_i(refused),
      .new_byte_o(new_byte),
      .load_o(load),
      .calculate_o(calculate),
      .row_ends_o(row_ends),
      .negate_path1_o(negate_path1),
      .negate_path2_o(negate_path2)
  );

  logic [7:0] small_byte;
  logic [SmallBits-1:0] d, d_block[U];
  logic [LargeBits-1:0] g, paths[2*U-1], sums_before[U], sums[U], w;
  logic [U-1:0] negate_upper, negate_lower;

  assign small_byte = job_i.zeroize ? '0 : in0_i;
  assign g = job_i.zeroize ? '0 : in1_i[LargeBits-1:0];

  if (Binary) begin : g_binary
    assign known_ring = int'(command.ring) == BinaryRing;
    assign bad_small  = 1'b0;

    pqvp_serializer u_serializer (
        .clk_i,
        .shift_i(advance_i && load != '0),
        .expect_zero_i(zeroized),
        .new_byte_i(new_byte),
        .byte_i(small_byte),
        .bit_o(d)
    );
  end else begin : g_saber
    magnitude_t small_max;

    assign small_max  = saber_small_max(command.ring);
    assign known_ring = small_max != '0 && small_max <= magnitude_t'(SmallMax);

    pqvp_sign_magnitude u_sign_magnitude (
        .byte_i(small_byte),
        .small_max_i(small_max),
        .small_o(d),
        .bad_o(bad_small)
    );
  end

  pqvp_small_csr1 #(
      .N(N),
      .U(U),
      .SmallBits(SmallBits)
  ) u_csr1 (
      .clk_i,
      .advance_i,
      .expect_zero_i(zeroized),
      .load_i(load),
      .rotate_i(calculate),
      .d_i(d),
      .block_o(d_block)
  );

  pqvp_small_csr2 #(
      .N(N),
      .U(U),
      .LargeBits(LargeBits)
  ) u_csr2 (
      .clk_i,
      .advance_i,
      .expect_zero_i(zeroized),
      .load_i(load),
      .rotate_i(calculate && !row_ends),  // the next row begins with the same values
      .g_i(g),
      .paths_o(paths)
  );

  pqvp_small_sign_block #(
      .U(U),
      .SmallBits(SmallBits)
  ) u_sign_block (
      .negate_path1_i(negate_path1),
      .negate_path2_i(negate_path2),
      .d_i(d_block),
      .negate_path1_o(negate_upper),
      .negate_path2_o(negate_lower)
  );

  pqvp_small_maa #(
      .U(U),
      .LargeBits(LargeBits),
      .SmallBits(SmallBits),
      .SmallMax(SmallMax)
  ) u_maa (
      .paths_i(paths),
      .d_i(d_block),
      .negate_path1_i(negate_upper),
      .negate_path2_i(negate_lower),
      .sums_i(sums_before),
      .sums_o(sums)
  );

  pqvp_small_ac #(
      .U(U),
      .LargeBits(LargeBits)
  ) u_ac (
      .clk_i,
      .advance_i,
      .expect_zero_i(zeroized),
      .clear_i(!calculate || row_ends),
      .sums_i(sums),
      .sums_o(sums_before)
  );

  pqvp_small_piso #(
      .U(U),
      .LargeBits(LargeBits)
  ) u_piso (
      .clk_i,
      .advance_i,
      .expect_zero_i(zeroized),
      .load_i(row_ends),
      .block_i(sums),
      .w_o(w)
  );

  assign out_o = (8 * LargeBytes)'(w);

  logic unused;
  assign unused = ^{in1_i, in2_i, command, new_byte};

endmodule
