// The RTL of the test core that mixer.hpp describes.
module pqvp_mixer_core
  import pqvp_core_pkg::*;
#(
    parameter int unsigned DataBytes = 3,
    parameter int unsigned HeaderBytes = 1,
    parameter int unsigned OutBytes = 5
) (
    input  logic                      clk_i,
    input  logic                      rst_ni,
    input  logic                      clear_i,
    input  logic                      start_i,
    input  job_t                      job_i,
    output step_t                     step_o,
    input  logic                      advance_i,
`ifdef PQVP_COUNTERS
    output logic  [         2:0][7:0] events_o,
`endif
    input  logic  [  8*DataBytes-1:0] in0_i,
    input  logic  [8*HeaderBytes-1:0] in1_i,
    input  logic  [              7:0] in2_i,
    output logic  [   8*OutBytes-1:0] out_o
);
  typedef enum logic [1:0] {
    Header,
    Group,
    Finish,
    Refuse
  } state_e;

  state_e state_q;
  logic kept_q;
  logic [7:0] sum_q, shown_q, sum, folded;
  logic [2:0] groups_q;  // after this one
  logic [3:0] cycle_q, run, gap;
  length_t headers_q;  // bytes left
  logic unused;

  assign unused = ^{in2_i, in1_i, job_i};
  assign run = 4'(job_i.command[1:0]) + 1'b1;
  assign gap = 4'(job_i.command[4:2]);
  assign sum = kept_q ? sum_q : '0;

`ifdef PQVP_COUNTERS
  assign events_o[0] = 8'(state_q == Header);
  assign events_o[1] = 8'(state_q == Group && cycle_q == '0);
  assign events_o[2] = state_q == Header ? in1_i[7:0] : '0;
`endif

  always_comb begin
    folded = sum * 8'd3;
    for (int i = 0; i < DataBytes; i++) folded += in0_i[8*i+:8];
    for (int i = 0; i < OutBytes; i++) out_o[8*i+:8] = (state_q == Finish ? sum : shown_q) + 8'(i);
  end

  always_comb begin
    step_o = '{take: '0, give: 1'b0, phase: PhaseLoad, last: 1'b0, error: ErrorNone};
    unique case (state_q)
      Header: step_o.take = 3'b011;
      Group: begin
        step_o.phase = PhaseCompute;
        step_o.take[0] = cycle_q >= gap;
        step_o.give = cycle_q == '0;
      end
      Finish: begin
        step_o.phase = PhaseOutput;
        step_o.give = !job_i.zeroize;
        step_o.last = 1'b1;
      end
      Refuse: begin
        step_o.last  = 1'b1;
        step_o.error = ErrorOperand;
      end
    endcase
  end

  always_ff @(posedge clk_i or negedge rst_ni) begin
    if (!rst_ni) begin
      state_q <= Finish;
      kept_q  <= 1'b0;
    end else if (clear_i) begin
      kept_q <= 1'b0;
    end else if (start_i) begin
      state_q <= job_i.length[1] == '0 ? Finish : Header;
      if (job_i.zeroize || !job_i.command[5]) kept_q <= 1'b0;
    end else if (advance_i) begin
      if (step_o.take[0]) kept_q <= 1'b1;
      if (state_q == Header) state_q <= in1_i[7:0] == 8'hFF ? Refuse : Group;
      if (state_q == Group && cycle_q == gap + run - 1'b1 && groups_q == '0) begin
        state_q <= headers_q == '0 ? Finish : Header;
      end
    end
  end

  always_ff @(posedge clk_i) begin
    if (start_i) headers_q <= job_i.length[1];
    if (advance_i) begin
      if (step_o.take[0]) sum_q <= folded;
      if (state_q == Header) begin
        shown_q <= folded;
        groups_q <= in1_i[2:0];
        cycle_q <= '0;
        headers_q <= headers_q > length_t'(HeaderBytes) ? headers_q - length_t'(HeaderBytes) : '0;
      end else if (cycle_q == gap + run - 1'b1) begin
        cycle_q  <= '0;
        groups_q <= groups_q - 1'b1;
      end else begin
        cycle_q <= cycle_q + 1'b1;
      end
    end
  end

endmodule
