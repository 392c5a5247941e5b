// Two bits for each coefficient, which hold ML-DSA's challenge or a row's hints. It samples the
// one, and reads and writes the other, a byte at a time.
module pqvp_ntt_marker
  import pqvp_ntt_pkg::*;
#(
    parameter int unsigned Lanes = 2
) (
    input logic         clk_i,
    input logic         setup_i,
    input logic         enable_i,
    input instruction_t how_i,

    // The marks in order: words for the decoder, or lanes to and from the encoder.
    input  logic              next_i,
    output word_t             word_o,
    output logic  [Lanes-1:0] marks_o,
    input  logic  [Lanes-1:0] marks_i,

    input  logic       ready_i,
    input  logic [7:0] byte_i,
    output logic       take_o,

    output logic       write_o,
    output logic [7:0] place_o,  // among the hints' bytes
    output logic [7:0] byte_o,

    output logic fails_o,
    output logic last_o
);

  logic [N-1:0][1:0] marks_q;
  logic [31:0][1:0] word;
  logic [8:0] at_q;  // the coefficient, or in read_hints the byte
  logic [7:0] read_at, write_at, begin_q, end_q, before_q, row_end_at;
  logic [1:0] mark, new_mark;
  logic marks, steps, second_q;
  logic [3:0] sign_bytes_q;
  word_t signs_q;

  assign row_end_at = how_i.value[7:0];
  assign read_at = how_i.op == OpBall ? byte_i : at_q[7:0];
  assign word = marks_q[32*read_at[7:5]+:32];
  assign mark = word[read_at[4:0]];
  assign word_o = word;
  for (genvar l = 0; l < Lanes; l++) begin : g_lane
    assign marks_o[l] = word[read_at[4:0]&~5'(Lanes-1)|5'(l)][0];
  end

  assign place_o = at_q[8] ? row_end_at : end_q;
  assign byte_o = at_q[8] ? end_q : at_q[7:0];

  always_comb begin
    {take_o, write_o, fails_o, last_o, marks, steps} = '0;
    write_at = byte_i;
    new_mark = 2'b01;
    case (how_i.op)
      OpBall: begin  // a byte's first cycle moves a mark, and its second sets one
        take_o = ready_i && second_q;
        marks = ready_i && sign_bytes_q[3] && byte_i <= at_q[7:0];
        steps = marks && second_q;
        last_o = steps && at_q[7:0] == '1;
        if (second_q) new_mark[1] = signs_q[0];
        else {write_at, new_mark} = {at_q[7:0], mark};
      end
      OpReadHints: begin
        {take_o, steps} = {2{ready_i}};
        last_o = ready_i && at_q[7:0] + 1'b1 == how_i.bytes[7:0];
        if (ready_i && at_q[7:0] == row_end_at) begin
          fails_o = byte_i < end_q || byte_i > how_i.limit;
        end else if (ready_i && at_q[7:0] < how_i.limit) begin
          marks = at_q[7:0] >= begin_q && at_q[7:0] < end_q;
          if (marks) fails_o = at_q[7:0] != begin_q && byte_i <= before_q;
          else fails_o = at_q[7:0] >= end_q && row_end_at == how_i.bytes[7:0] && byte_i != '0;
        end
      end
      OpWriteHints: begin
        steps = 1'b1;
        last_o = at_q[8];
        fails_o = !last_o && mark[0] && end_q == how_i.limit;
        write_o = last_o || (mark[0] && !fails_o);
      end
      default: write_at = at_q[7:0];
    endcase
  end

  always_ff @(posedge clk_i) begin
    if (setup_i) begin
      at_q <= how_i.op == OpBall ? 9'(N) - 9'(how_i.limit) : '0;
      {second_q, sign_bytes_q} <= '0;
      if (how_i.op >= OpReadHints && row_end_at == how_i.limit) {begin_q, end_q} <= '0;
    end else if (enable_i) begin
      at_q <= at_q + (next_i ? (how_i.op == OpEncode ? 9'(Lanes) : 9'd32) : 9'(steps));
      if (how_i.op == OpBall && ready_i) second_q <= !second_q;
      if (how_i.op == OpBall && take_o && !sign_bytes_q[3]) begin
        signs_q <= {byte_i, signs_q[63:8]};
        sign_bytes_q <= sign_bytes_q + 1'b1;
      end else if (how_i.op == OpBall && steps) begin
        signs_q <= signs_q >> 1;
      end
      if (how_i.op == OpReadHints && ready_i) begin
        before_q <= byte_i;
        if (at_q[7:0] == row_end_at) {begin_q, end_q} <= {end_q, byte_i};
      end
      if (write_o && !last_o) end_q <= end_q + 1'b1;
    end
  end

  logic [Lanes-1:0] lane_writes;
  logic [Lanes-1:0][1:0] lane_marks;

  for (genvar l = 0; l < Lanes; l++) begin : g_write
    assign lane_writes[l] = (next_i && how_i.format == Parity) ||
        (marks && 32'(write_at) % Lanes == l);
    assign lane_marks[l] = marks ? new_mark : {1'b0, marks_i[l]};
  end

  always_ff @(posedge clk_i) begin
    if (setup_i) begin
      if (how_i.fresh && how_i.op != OpMove) marks_q <= '0;
    end else if (enable_i && lane_writes != '0) begin
      for (int i = 0; i < N; i++) begin
        if (lane_writes[i%Lanes] && 32'(write_at) / Lanes == i / Lanes) begin
          marks_q[i] <= lane_marks[i%Lanes];
        end
      end
    end
  end

  logic unused;
  assign unused = ^how_i;

endmodule
