// Stands in the shell as its core, and carries each job to and from a core that has AXI4-Streams.
//
// Each input of a job is one packet. The job ends once the core has taken them all, and has given
// as many bytes as the output is long. A soft reset, a failed job and a zeroize reset that core.
module pqvp_stream_core
  import pqvp_core_pkg::*;
#(
    // Bytes in a word of each stream; 0 for an input that the core lacks.
    parameter int unsigned In0Bytes = 4,
    parameter int unsigned In1Bytes = 0,
    parameter int unsigned In2Bytes = 0,
    parameter int unsigned OutBytes = 4,
    localparam int unsigned Lanes0 = In0Bytes == 0 ? 1 : In0Bytes,
    localparam int unsigned Lanes1 = In1Bytes == 0 ? 1 : In1Bytes,
    localparam int unsigned Lanes2 = In2Bytes == 0 ? 1 : In2Bytes
) (
    input  logic                  clk_i,
    input  logic                  rst_ni,
    input  logic                  clear_i,
    input  logic                  start_i,
    input  job_t                  job_i,
    output step_t                 step_o,
    input  logic                  advance_i,
    input  logic [  8*Lanes0-1:0] in0_i,
    input  logic [  8*Lanes1-1:0] in1_i,
    input  logic [  8*Lanes2-1:0] in2_i,
    output logic [8*OutBytes-1:0] out_o,
    // The core with the streams
    output logic                  core_rst_o,
    output logic                  core_rst_no,
    output logic [          31:0] tuser_o,       // the job's command
    output logic                  in0_tvalid_o,
    input  logic                  in0_tready_i,
    output logic [  8*Lanes0-1:0] in0_tdata_o,
    output logic [    Lanes0-1:0] in0_tkeep_o,
    output logic                  in0_tlast_o,
    output logic                  in1_tvalid_o,
    input  logic                  in1_tready_i,
    output logic [  8*Lanes1-1:0] in1_tdata_o,
    output logic [    Lanes1-1:0] in1_tkeep_o,
    output logic                  in1_tlast_o,
    output logic                  in2_tvalid_o,
    input  logic                  in2_tready_i,
    output logic [  8*Lanes2-1:0] in2_tdata_o,
    output logic [    Lanes2-1:0] in2_tkeep_o,
    output logic                  in2_tlast_o,
    input  logic                  out_tvalid_i,
    output logic                  out_tready_o,
    input  logic [8*OutBytes-1:0] out_tdata_i,
    input  logic [  OutBytes-1:0] out_tkeep_i,
    // For the monitor: the job wants more output, and just one word more.
    output logic                  wanted_o,
    output logic                  wanted_last_o
);
  logic [3:0] reset_cycles_q;  // that are left
  logic [2:0] take, pending, tvalid, tready;
  logic flush, in_reset;

  assign flush = clear_i || (start_i && job_i.zeroize);
  assign in_reset = reset_cycles_q != '0;
  assign core_rst_o = !rst_ni || in_reset;
  assign core_rst_no = !core_rst_o;
  assign tuser_o = job_i.command;

  always_ff @(posedge clk_i or negedge rst_ni) begin
    if (!rst_ni) reset_cycles_q <= '0;
    else reset_cycles_q <= flush ? '1 : reset_cycles_q - 4'(in_reset);
  end

  for (genvar s = 0; s < 3; s++) begin : gen_input
    localparam int unsigned Bytes = s == 0 ? In0Bytes : s == 1 ? In1Bytes : In2Bytes;
    localparam int unsigned Lanes = Bytes == 0 ? 1 : Bytes;
    logic [8*Lanes-1:0] word;
    logic [9*Lanes:0] offered;  // last, keep and data

    if (Bytes == 0) begin : gen_absent
      logic unused;
      assign unused = ^{word, tready[s], job_i.length[s]};
      assign {offered, take[s], pending[s], tvalid[s]} = '0;
    end else begin : gen_present
      length_t left_q;
      logic [Lanes-1:0] keep;
      logic last, room;

      always_comb for (int i = 0; i < Lanes; i++) keep[i] = left_q > length_t'(i);
      assign last = left_q <= length_t'(Bytes);
      assign take[s] = left_q != '0 && room && !in_reset;
      assign pending[s] = left_q != '0 || tvalid[s];

      always_ff @(posedge clk_i or negedge rst_ni) begin
        if (!rst_ni) left_q <= '0;
        else if (flush) left_q <= '0;
        else if (start_i) left_q <= job_i.length[s];
        else if (advance_i && take[s]) left_q <= last ? '0 : left_q - length_t'(Bytes);
      end

      pqvp_stream_buffer #(
          .Width(9 * Lanes + 1)
      ) u_buffer (
          .clk_i,
          .rst_ni,
          .clear_i(flush),
          .push_i (advance_i && take[s]),
          .data_i ({last, keep, word}),
          .room_o (room),
          .pop_i  (tvalid[s] && tready[s]),
          .data_o (offered),
          .valid_o(tvalid[s])
      );
    end
  end

  assign {gen_input[2].word, gen_input[1].word, gen_input[0].word} = {in2_i, in1_i, in0_i};
  assign tready = {in2_tready_i, in1_tready_i, in0_tready_i};
  assign {in2_tvalid_o, in1_tvalid_o, in0_tvalid_o} = tvalid;
  assign {in0_tlast_o, in0_tkeep_o, in0_tdata_o} = gen_input[0].offered;
  assign {in1_tlast_o, in1_tkeep_o, in1_tdata_o} = gen_input[1].offered;
  assign {in2_tlast_o, in2_tkeep_o, in2_tdata_o} = gen_input[2].offered;

  length_t wanted_q;  // bytes that the core has yet to give
  logic [OutBytes-1:0] needed;
  logic accept, out_room, give, short_q;

  always_comb for (int i = 0; i < OutBytes; i++) needed[i] = wanted_q > length_t'(i);
  assign wanted_o = wanted_q != '0;
  assign wanted_last_o = wanted_o && wanted_q <= length_t'(OutBytes);
  assign out_tready_o = wanted_o && out_room && !in_reset;
  assign accept = out_tvalid_i && out_tready_o;

  always_ff @(posedge clk_i or negedge rst_ni) begin
    if (!rst_ni) {wanted_q, short_q} <= '0;
    else if (flush) {wanted_q, short_q} <= '0;
    else if (start_i) wanted_q <= job_i.length[3];
    else if (accept) begin
      wanted_q <= wanted_last_o ? '0 : wanted_q - length_t'(OutBytes);
      if ((needed & ~out_tkeep_i) != '0) short_q <= 1'b1;
    end
  end

  pqvp_stream_buffer #(
      .Width(8 * OutBytes)
  ) u_output (
      .clk_i,
      .rst_ni,
      .clear_i(flush),
      .push_i (accept),
      .data_i (out_tdata_i),
      .room_o (out_room),
      .pop_i  (advance_i && give),
      .data_o (out_o),
      .valid_o(give)
  );

  assign step_o = '{
          take: take,
          give: give,
          phase: take != '0 ? PhaseLoad : give ? PhaseOutput : PhaseCompute,
          last: short_q || (pending == '0 && wanted_q == '0 && !give && !in_reset),
          error: short_q ? ErrorLength : ErrorNone
      };

endmodule
