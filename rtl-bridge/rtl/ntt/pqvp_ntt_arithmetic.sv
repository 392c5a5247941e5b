// The arithmetic unit. An instruction is some passes over a polynomial, a step a cycle with no gap
// between passes: a result is written 7 cycles after its read, and no pass needs it before 8.
module pqvp_ntt_arithmetic
  import pqvp_ntt_pkg::*;
#(
    parameter int unsigned Lanes = 2
) (
    input logic clk_i,
    input logic start_i,
    input logic advance_i,
    input logic dsa_i,

    input  logic               issue_i,
    input  instruction_t       instruction_i,
    input  polynomial_t  [3:0] polynomials_i,
    output logic               busy_o,
    output logic               transforms_o,

    output access_t                  reads_o [3],  // u, v and w
    input  coefficient_t [Lanes-1:0] read_i  [3],
    output access_t                  writes_o[2],
    output coefficient_t [Lanes-1:0] write_o [2]
);

  localparam int LaneBits = $clog2(Lanes);
  localparam int unsigned Words = N / Lanes;
  localparam int unsigned Depth = 7;

  typedef logic [10:0] time_t;
  typedef enum logic [1:0] {Twist, Even, Odd, Whole} pass_e;

  // A step of a transform pairs coefficients 2^level apart, in two words.
  typedef struct packed {
    logic       valid;
    logic [2:0] level;
    logic [7:0] number;
    logic [7:0] word, partner;
    pass_e      pass;
  } step_t;

  op_e op_q;
  logic busy_q, subtract_q, twists_q, enable, transforms, inverse;
  polynomial_t [3:0] polynomials_q;
  time_t time_q, steps;
  step_t reading, arriving, writing;

  assign enable = advance_i && busy_q;
  assign transforms = op_q inside {OpForward, OpInverse};
  assign inverse = op_q == OpInverse;
  assign steps = time_t'(transforms ? (dsa_i ? 8 : 7) * Words / 2 :
                         op_q == OpPointwise ? Words : twists_q ? 3 * Words : 2 * Words);
  assign busy_o = busy_q;
  assign transforms_o = busy_q && transforms;

  always_ff @(posedge clk_i) begin
    if (start_i) begin
      busy_q <= 1'b0;
    end else if (issue_i) begin
      busy_q <= 1'b1;
      time_q <= '0;
      op_q <= instruction_i.op;
      subtract_q <= instruction_i.subtract;
      twists_q <= instruction_i.twists;
      polynomials_q <= polynomials_i;
    end else if (enable) begin
      busy_q <= time_q != steps + time_t'(Depth - 1);
      time_q <= time_q + 1'b1;
    end
  end

  function automatic logic [7:0] with_zero_at(logic [7:0] x, logic [2:0] place);
    logic [7:0] above = 8'hff << place;
    return (x & above) << 1 | (x & ~above);
  endfunction

  function automatic step_t step_at(time_t count);
    step_t step;
    logic [2:0] layer = 3'(count / time_t'(Words / 2));
    logic [2:0] apart;
    step.valid = busy_q && count < steps;
    step.level = inverse ? layer + 3'(!dsa_i) : ~layer;
    step.number = 8'(count % time_t'(Words / 2));
    apart = 32'(step.level) > LaneBits ? step.level - 3'(LaneBits) : '0;
    step.word = transforms ? with_zero_at(step.number, apart) : 8'(count % time_t'(Words));
    step.partner = step.word | 8'd1 << apart;
    step.pass = op_q != OpPairs ? Whole : pass_e'(2'(count / time_t'(Words)) + 2'(!twists_q));
    return step;
  endfunction

  assign reading  = step_at(time_q);
  assign arriving = step_at(time_q - 1'b1);
  assign writing  = step_at(time_q - time_t'(Depth));

  // The coefficient of a pair that a pass takes in place of this one, from b and from c. With one
  // lane that is another word, and else another lane.
  function automatic logic [7:0] of_b(logic [7:0] index, pass_e pass);
    return index ^ 8'(pass == Twist);
  endfunction

  function automatic logic [7:0] of_c(logic [7:0] index, pass_e pass);
    return {index[7:1], pass == Whole ? index[0] : pass == Odd};
  endfunction

  always_comb begin
    polynomial_t source;
    pass_e pass;
    source = polynomials_q[time_q < time_t'(Words / 2) ? A : D];
    pass = reading.pass;
    if (transforms) begin
      reads_o[0] = access(reading.valid, source, reading.word);
      reads_o[1] = access(reading.valid, source, reading.partner);
      reads_o[2] = '0;
    end else begin
      reads_o[0] = access(reading.valid && pass != Twist, polynomials_q[pass == Odd ? D : A], reading.word);
      reads_o[1] = access(reading.valid, pass == Odd ? Twin : polynomials_q[B],
                          Lanes == 1 ? of_b(reading.word, pass) : reading.word);
      reads_o[2] = access(reading.valid && pass != Twist, polynomials_q[C],
                          Lanes == 1 ? of_c(reading.word, pass) : reading.word);
    end
    writes_o[0] = access(writing.valid, writing.pass == Twist ? Twin : polynomials_q[D], writing.word);
    writes_o[1] = access(writing.valid && transforms, polynomials_q[D], writing.partner);
  end

  coefficient_t [2*Lanes-1:0] row_in, row_out;  // both words of a step
  coefficient_t [Lanes-1:0] firsts, seconds;

  assign row_in = {read_i[1], read_i[0]};
  assign {write_o[1], write_o[0]} = row_out;

  for (genvar l = 0; l < Lanes; l++) begin : g_lane
    coefficient_t u_d, u_q, v_d, v_q, w_d, w_q, twiddle;
    logic [7:0] node, butterfly, blocks, index;

    assign butterfly = arriving.number << LaneBits | 8'(l);
    assign index = arriving.word << LaneBits | 8'(l);
    assign blocks = 8'd128 >> arriving.level;
    // A factor's inverse is minus the factor at the mirrored place of its layer.
    assign node = !transforms ? {2'b01, index[7:2]} :
        blocks | (butterfly ^ {1'b0, {7{inverse}}}) >> arriving.level;

    pqvp_ntt_twiddle u_twiddle (.dsa_i, .node_i(node), .twiddle_o(twiddle));

    always_comb begin
      u_d = read_i[0][l];
      v_d = read_i[1][32'(of_b(8'(l), arriving.pass))%Lanes];
      w_d = polynomials_q[C].valid ? read_i[2][32'(of_c(8'(l), arriving.pass))%Lanes] : 1;
      if (arriving.pass == Twist) begin
        w_d = index[0] ? 1 : {11'b0, index[1] ? 12'(KemQ) - twiddle[11:0] : twiddle[11:0]};
      end
      if (transforms) w_d = twiddle;
      for (int level = 0; level < LaneBits; level++) begin
        if (transforms && arriving.level == 3'(level)) begin
          u_d = row_in[with_zero_at(8'(l), 3'(level))];
          v_d = row_in[32'(with_zero_at(8'(l), 3'(level)))+(1<<level)];
        end
      end
    end

    always_ff @(posedge clk_i) if (enable) {u_q, v_q, w_q} <= {u_d, v_d, w_d};

    pqvp_ntt_butterfly u_butterfly (
        .clk_i,
        .enable_i(enable),
        .dsa_i,
        .inverse_i(inverse),
        .u_i(u_q),
        .v_i(v_q),
        .w_i(w_q),
        .first_o(firsts[l]),
        .second_o(seconds[l])
    );
  end

  always_comb begin
    row_out = {seconds, subtract_q ? seconds : firsts};
    for (int level = 0; level < LaneBits; level++) begin
      for (int l = 0; l < Lanes; l++) begin
        if (transforms && writing.level == 3'(level)) begin
          row_out[with_zero_at(8'(l), 3'(level))] = firsts[l];
          row_out[32'(with_zero_at(8'(l), 3'(level)))+(1<<level)] = seconds[l];
        end
      end
    end
  end

  logic unused;
  assign unused = ^{instruction_i, reading, arriving, writing};

endmodule
