// The Saber coprocessor around COPMA, as a core for the shell.
// docs/designs/copma-coprocessor.md describes it.
//
// Our implementation of section V of He, Tu, Bao, Sousa and Xie, "COPMA: Compact and Optimized
// Polynomial Multiplier Accelerator for High-Performance Implementation of LWR-Based PQC".
module pqvp_coprocessor_core
  import pqvp_core_pkg::*;
  import pqvp_coprocessor_pkg::*;
#(
    parameter int V = 64  // COPMA's products a cycle: a power of two from 4 to 128
) (
    input  logic  clk_i,
    input  logic  rst_ni,
    input  logic  clear_i,
    input  logic  start_i,
    input  job_t  job_i,
    output step_t step_o,
    input  logic  advance_i,

    input  logic [63:0] in0_i,  // a program, or data
    input  logic [ 7:0] in1_i,
    input  logic [ 7:0] in2_i,
    output logic [63:0] out_o,

    output logic [Blocks-1:0][7:0] events_o  // a cycle for the block that has this one
);

  if (V < 4 || V > 128 || N % V != 0) begin : g_bad_v
    $error("V must be a power of two from 4 to 128");
  end

  // A subpolynomial of fewer than 64 coefficients is not whole words, so it leaves in groups.
  localparam int OutputBits = V >= 64 ? 64 : Lanes * QBits;

  address_t address, a_address;
  instruction_t instruction;
  operation_t operation;
  error_e illegal;
  logic write_program, write_data, read_data, wipe, zeroized, fetch, decode, execute;
  logic hashes, multiplies, streams, holds_sum, lacks_sum, multiplier_bad, blocks_bad;
  block_e multiplier_block;
  read_t read;
  write_t write;
  word_t incoming, word, a, b;

  // What each of the three kinds of unit puts on the data bus.
  typedef struct packed {
    read_t read;
    logic  valid;
    word_t group;
    logic  last;
  } unit_t;

  unit_t keccak, multiplier, blocks, unit;

  assign hashes = operation.block == BlockKeccak;
  assign multiplies = operation.block inside {BlockCopmaLoad, BlockCopmaOutput};
  assign streams = !hashes && !multiplies;
  assign unit = hashes ? keccak : multiplies ? multiplier : blocks;
  assign lacks_sum = instruction.opcode == OpRead && !holds_sum;
  assign a_address = address_t'(instruction.a);
  assign incoming = wipe ? '0 : in0_i;
  assign out_o = word;

  // A wipe reads word 0, which is the first to be cleared, so that zeros reach what follows a RAM.
  always_comb begin
    read = '{valid: read_data || wipe, address: wipe ? '0 : address};
    if (execute || (decode && hashes)) read = unit.read;
  end

  pqvp_coprocessor_control u_control (
      .clk_i,
      .rst_ni,
      .clear_i,
      .start_i,
      .job_i,
      .step_o,
      .advance_i,
      .address_o(address),
      .write_program_o(write_program),
      .write_data_o(write_data),
      .read_data_o(read_data),
      .wipe_o(wipe),
      .zeroized_o(zeroized),
      .fetch_o(fetch),
      .decode_o(decode),
      .execute_o(execute),
      .halt_i(instruction.opcode == OpHalt),
      .illegal_i(illegal == ErrorNone && lacks_sum ? ErrorState : illegal),
      .done_i(unit.last),
      .bad_operand_i(multiplies ? multiplier_bad : blocks_bad)
  );

  pqvp_coprocessor_ram #(
      .Words(ProgramWords)
  ) u_program_ram (
      .clk_i,
      .expect_zero_i(zeroized),
      .read_i(fetch || wipe),
      .read_address_i(wipe ? '0 : program_address_t'(address)),
      .word_o(instruction),
      .write_i(write_program || wipe),
      .write_address_i(program_address_t'(address)),
      .word_i(incoming)
  );

  pqvp_coprocessor_ram #(
      .Words(DataWords)
  ) u_data_ram (
      .clk_i,
      .expect_zero_i(zeroized),
      .read_i(read.valid),
      .read_address_i(read.address),
      .word_o(word),
      .write_i(write.valid || write_data || wipe),
      .write_address_i(write.valid ? write.address : address),
      .word_i(write.valid ? write.word : incoming)
  );

  pqvp_coprocessor_decoder #(
      .OutputBits(OutputBits)
  ) u_decoder (
      .instruction_i(instruction),
      .operation_o(operation),
      .error_o(illegal)
  );

  pqvp_coprocessor_keccak u_keccak (
      .clk_i,
      .wipe_i(wipe),
      .expect_zero_i(zeroized),
      .start_i(decode && hashes),
      .function_i(instruction.opcode[1:0]),
      .address_i(a_address),
      .in_words_i(instruction.n),
      .out_words_i(operation.d_words),
      .enable_i(execute && hashes),
      .read_o(keccak.read),
      .word_i(word),
      .valid_o(keccak.valid),
      .word_o(keccak.group),
      .last_o(keccak.last)
  );

  pqvp_coprocessor_multiplier #(
      .V(V),
      .OutputBits(OutputBits)
  ) u_multiplier (
      .clk_i,
      .forget_i(start_i),
      .wipe_i(wipe),
      .expect_zero_i(zeroized),
      .start_i(decode && multiplies),
      .read_out_i(instruction.opcode == OpRead),
      .large_address_i(a_address),
      .small_address_i(operation.b_address),
      .enable_i(execute && multiplies),
      .read_o(multiplier.read),
      .word_i(word),
      .valid_o(multiplier.valid),
      .group_o(multiplier.group),
      .last_o(multiplier.last),
      .bad_o(multiplier_bad),
      .holds_sum_o(holds_sum),
      .block_o(multiplier_block)
  );

  pqvp_coprocessor_operands u_operands (
      .clk_i,
      .wipe_i(wipe),
      .expect_zero_i(zeroized),
      .start_i(decode && streams),
      .groups_i(operation.groups),
      .a_address_i(a_address),
      .b_address_i(operation.b_address),
      .a_bits_i(operation.a_bits),
      .b_bits_i(operation.b_bits),
      .enable_i(execute && streams),
      .read_o(blocks.read),
      .word_i(word),
      .valid_o(blocks.valid),
      .last_o(blocks.last),
      .a_o(a),
      .b_o(b)
  );

  pqvp_coprocessor_blocks u_blocks (
      .clk_i,
      .expect_zero_i(zeroized),
      .clear_flag_i(start_i || (decode && instruction.opcode == OpVerify)),
      .opcode_i(instruction.opcode),
      .width_i(instruction.width),
      .valid_i(execute && blocks.valid),
      .a_i(a),
      .b_i(b),
      .d_o(blocks.group),
      .bad_o(blocks_bad)
  );

  pqvp_coprocessor_writer u_writer (
      .clk_i,
      .expect_zero_i(zeroized),
      .start_i(start_i || decode),
      .address_i(address_t'(instruction.d)),
      .bits_i(operation.d_bits),
      .enable_i(execute || fetch),
      .valid_i(execute && unit.valid),
      .group_i(unit.group),
      .write_o(write)
  );

  always_comb begin
    events_o = '0;
    if (fetch || decode) events_o[BlockControl] = 8'd1;
    else if (execute) events_o[multiplies?multiplier_block : operation.block] = 8'd1;
  end

  logic unused;
  assign unused = ^{in1_i, in2_i};

endmodule
