// The NTT coprocessor, as a core for the shell. docs/designs/ntt.md describes it.
module pqvp_ntt_core
  import pqvp_core_pkg::*;
  import pqvp_ntt_pkg::*;
#(
    parameter int unsigned Butterflies = 4  // 1, 2, 4 or 8
) (
    input  logic  clk_i,
    input  logic  rst_ni,
    input  logic  clear_i,
    input  logic  start_i,
    input  job_t  job_i,
    output step_t step_o,
    input  logic  advance_i,

    input  logic [63:0]      in0_i,
    input  logic [63:0]      in1_i,
    input  logic [63:0]      in2_i,
    output logic [63:0]      out_o,
    output logic [ 4:0][7:0] events_o
);

  if (!(Butterflies inside {1, 2, 4, 8})) begin : g_bad_butterflies
    $error("Butterflies must be 1, 2, 4 or 8");
  end

  instruction_t instruction;
  length_t bytes;
  polynomial_t [3:0] polynomials;
  logic refused, last, dsa, failed, retry, give;
  logic to_stream, to_arithmetic, stream_busy, arithmetic_busy, transforming, begins_transform;
  logic [2:0] take;
  error_e error;
  access_t arithmetic_reads[3], arithmetic_writes[2], reads[4], writes[3];
  coefficient_t [Butterflies-1:0] operands[3], results[2], read[4], written[3];

  assign step_o = '{
          take: take,
          give: give,
          phase: refused || take != '0 ? PhaseLoad : give ? PhaseOutput : PhaseCompute,
          last: last,
          error: error
      };
  assign begins_transform = to_arithmetic && instruction.op < OpPointwise;
  assign events_o = {
    8'(retry),
    8'(stream_busy),
    8'(arithmetic_busy),
    8'(begins_transform || transforming),
    8'(begins_transform)
  };

  for (genvar p = 0; p < 3; p++) begin : g_operand
    assign reads[p] = arithmetic_reads[p];
    assign operands[p] = read[p];
  end
  for (genvar p = 0; p < 2; p++) begin : g_result
    assign writes[p]  = arithmetic_writes[p];
    assign written[p] = results[p];
  end

  pqvp_ntt_sequencer u_sequencer (
      .clk_i,
      .rst_ni,
      .clear_i,
      .start_i,
      .job_i,
      .advance_i,
      .refused_o(refused),
      .last_o(last),
      .error_o(error),
      .dsa_o(dsa),
      .instruction_o(instruction),
      .bytes_o(bytes),
      .polynomials_o(polynomials),
      .stream_o(to_stream),
      .arithmetic_o(to_arithmetic),
      .retry_o(retry),
      .stream_busy_i(stream_busy),
      .arithmetic_busy_i(arithmetic_busy),
      .failed_i(failed)
  );

  pqvp_ntt_stream #(
      .Lanes(Butterflies)
  ) u_stream (
      .clk_i,
      .start_i,
      .advance_i,
      .dsa_i(dsa),
      .issue_i(advance_i && to_stream),
      .instruction_i(instruction),
      .bytes_i(bytes),
      .polynomial_i(polynomials[A]),
      .busy_o(stream_busy),
      .failed_o(failed),
      .forgive_i(advance_i && retry),
      .take_o(take),
      .ports_i({in2_i, in1_i, in0_i}),
      .give_o(give),
      .word_o(out_o),
      .read_o(reads[3]),
      .coefficients_i(read[3]),
      .write_o(writes[2]),
      .coefficients_o(written[2])
  );

  pqvp_ntt_arithmetic #(
      .Lanes(Butterflies)
  ) u_arithmetic (
      .clk_i,
      .start_i,
      .advance_i,
      .dsa_i(dsa),
      .issue_i(advance_i && to_arithmetic),
      .instruction_i(instruction),
      .polynomials_i(polynomials),
      .busy_o(arithmetic_busy),
      .transforms_o(transforming),
      .reads_o(arithmetic_reads),
      .read_i(operands),
      .writes_o(arithmetic_writes),
      .write_o(results)
  );

  pqvp_ntt_polynomials #(
      .Lanes(Butterflies)
  ) u_polynomials (
      .clk_i,
      .advance_i,
      .reads_i (reads),
      .read_o  (read),
      .writes_i(writes),
      .write_i (written)
  );

endmodule
