// An LFSR unit for W = A * B + C modulo x^N + 1 and 256, as a core for the shell.
// docs/designs/lfsr.md describes it.
//
// Our implementation of the datapaths in Imana, He, Bao, Tu and Xie, "Efficient Hardware Arithmetic
// for Inverted Binary Ring-LWE based Post-Quantum Cryptography".
module pqvp_lfsr_core
  import pqvp_core_pkg::*;
  import pqvp_multiplier_pkg::*;
#(
    parameter int Architecture = 1,  // 1: mostly parallel in; 2: mostly serial in
    parameter int N = 256,  // 2 or more
    parameter int Ring = 26,  // the id by which commands name the ring
    localparam int PortBytes = Architecture == 1 ? 8 : 1
) (
    input  logic  clk_i,
    input  logic  rst_ni,
    input  logic  clear_i,
    input  logic  start_i,
    input  job_t  job_i,
    output step_t step_o,
    input  logic  advance_i,

    input  logic [            7:0] in0_i,  // B, eight coefficients to a byte
    input  logic [8*PortBytes-1:0] in1_i,  // A
    input  logic [8*PortBytes-1:0] in2_i,  // C
    output logic [            7:0] out_o   // W, the top coefficient first
);

  if (!(Architecture inside {1, 2}) || N < 2) begin : g_bad_parameters
    $error("Architecture must be 1 or 2, and N at least 2");
  end

  command_t command;
  error_e error;
  logic refused, zeroized;
  logic new_byte, load, init, compute, deliver;

  assign command = job_i.command;

  pqvp_job_check #(
      .TakesAddend(1'b1)
  ) u_check (
      .clk_i,
      .rst_ni,
      .clear_i,
      .start_i,
      .job_i,
      .advance_i,
      .known_ring_i(int'(command.ring) == Ring),
      .small_bytes_i(length_t'((N + 7) / 8)),
      .large_bytes_i(length_t'(N)),
      .can_add_i(1'b0),
      .bad_operand_i(1'b0),  // every bit pattern is a coefficient
      .last_i(step_o.last),
      .error_o(error),
      .refused_o(refused),
      .zeroized_o(zeroized)
  );

  pqvp_lfsr_control #(
      .ParallelIn(Architecture == 1),
      .N(N)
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
      .init_o(init),
      .compute_o(compute),
      .deliver_o(deliver)
  );

  // A port shows zeros while it takes no word, which is all that zeroize needs.
  logic [7:0] b;
  logic [8*PortBytes-1:0] a, c;

  assign b = step_o.take[0] ? in0_i : '0;
  assign a = step_o.take[1] ? in1_i : '0;
  assign c = step_o.take[2] ? in2_i : '0;

  if (Architecture == 1) begin : g_parallel_in
    pqvp_lfsr_architecture1 #(
        .N(N)
    ) u_datapath (
        .clk_i,
        .advance_i,
        .expect_zero_i(zeroized),
        .load_i(load),
        .init_i(init),
        .compute_i(compute),
        .deliver_i(deliver),
        .a_i(a),
        .b_i(b),
        .c_i(c),
        .w_o(out_o)
    );
  end else begin : g_serial_in
    logic b_bit;

    pqvp_serializer u_serializer (
        .clk_i,
        .shift_i(advance_i && load),
        .expect_zero_i(zeroized),
        .new_byte_i(new_byte),
        .byte_i(b),
        .bit_o(b_bit)
    );

    pqvp_lfsr_architecture2 #(
        .N(N)
    ) u_datapath (
        .clk_i,
        .advance_i,
        .expect_zero_i(zeroized),
        .init_i(load),
        .compute_i(compute),
        .deliver_i(deliver),
        .a_i(a),
        .b_i(b_bit),
        .c_i(c),
        .w_o(out_o)
    );
  end

  logic unused;
  assign unused = ^{command, new_byte, init};

endmodule
