// The lower half of the control unit: the loops within a stage, which issue a micro-operation a
// cycle, and the pipeline that carries those to the other modules.
//
// A product is computed block by block of its result: all the terms of the sum, then the addends.
module pqvp_scloud_control
  import pqvp_scloud_pkg::*;
#(
    parameter int Multipliers = 1
) (
    input logic clk_i,
    input logic clear_i,
    input logic advance_i,

    input level_e level_i,
    input stage_e stage_i,
    input logic   moved_i,    // the field's last cycle
    input logic   sampled_i,  // all lanes have finished
    input logic   decoded_i,  // the decoder's last cycle

    output logic    stage_ends_o,
    output tokens_t tokens_o,
    output wipe_t   wipe_o
);

  token_t issue, issued;
  token_t [KeccakStages+1:1] flight_q;  // by their age

  logic draining_q;  // the stage has issued everything
  logic half_d, half_q;
  index_t outer_d, outer_q;
  logic [15:0] inner_d, inner_q;

  index_t terms, outers, inner;
  logic last_half, last_outer;

  always_comb begin
    terms = stage_i inside {MultiplyAS, MultiplyCS} ? n_blocks(level_i) : m_blocks(level_i);
    outers = is_wide(level_i) ? 8'd2 : 8'd1;
    case (stage_i)
      MultiplyAS, HashKey: outers = m_blocks(level_i);
      MultiplySA: outers = n_blocks(level_i);
      HashCiphertext: outers += n_blocks(level_i);
      default: ;
    endcase
  end

  assign inner = index_t'(inner_q);
  assign last_half = half_q == is_wide(level_i);
  assign last_outer = outer_q == outers - 1'b1;

  always_comb begin
    issue = '{action: Nothing, stage: stage_i, first: 1'b0, last: 1'b0, closes: 1'b0,
              half: half_q, outer: outer_q, inner: inner_q};
    half_d = half_q;
    outer_d = outer_q;
    inner_d = inner_q + 1'b1;

    if (!draining_q) begin
      case (stage_i)
        Expand, Derive: begin
          issue.action = Absorb;
          {issue.first, issue.last, issue.closes} = '1;
        end

        // A frame enters as the permutation before it leaves, and is fetched in the cycle before.
        HashKey, HashCiphertext: begin
          if (inner == 0) issue.action = Fetch;
          if (inner == 1) begin
            issue.action = Absorb;
            issue.first = outer_q == '0 && !half_q;
            {issue.last, issue.closes} = {2{last_outer && last_half}};
          end
          if (inner == index_t'(KeccakStages - 1)) begin
            inner_d = '0;
            if (stage_i == HashKey || last_outer) half_d = !last_half;
            if (stage_i != HashKey || last_half) outer_d = last_outer ? '0 : outer_q + 1'b1;
          end
        end

        Sample: if (!sampled_i) issue.action = Step;

        MultiplyAS, MultiplySB, MultiplySA, MultiplyCS: begin
          if (inner < terms) issue.action = Multiply;
          else if (inner > terms) issue.action = AddMessage;
          else issue.action = stage_i == MultiplyCS ? AddC2 : AddNoise;
          issue.first = inner == '0;
          issue.last  = inner == terms + index_t'(stage_i == MultiplySB);
          // S'A follows S'B without a gap, since neither uses the other's result.
          issue.closes = issue.last && last_half && last_outer && stage_i != MultiplySB;
          if (issue.last) begin
            half_d = !last_half;
            if (last_half) outer_d = outer_q + 1'b1;
            // A second multiplier has its sum already, and lacks only the addends.
            inner_d = Multipliers == 2 && !last_half ? 16'(terms) : '0;
          end
        end

        default: ;
      endcase
    end
  end

  always_comb begin
    case (stage_i)
      Refuse: stage_ends_o = 1'b1;
      Wipe: stage_ends_o = wipe_o.read;
      Expand, Derive, HashKey, HashCiphertext: stage_ends_o = tokens_o.execute.closes;
      Sample: stage_ends_o = sampled_i;
      MultiplySB: stage_ends_o = issue.last && last_half && last_outer;
      MultiplyAS, MultiplySA, MultiplyCS: stage_ends_o = tokens_o.retire.closes;
      Decode: stage_ends_o = decoded_i;
      default: stage_ends_o = moved_i;
    endcase
  end

  // A fetch goes straight to the RAMs.
  assign issued = issue.action == Fetch ? '0 : issue;
  assign tokens_o = '{
          issue: issued,
          read: issue.action == Fetch ? issue : flight_q[KeccakStages-1],
          execute: flight_q[KeccakStages],
          retire: flight_q[KeccakStages+1]
      };
  assign wipe_o = '{
          write: stage_i == Wipe && inner_q < 16'(Depth),
          read: stage_i == Wipe && inner_q == 16'(Depth),
          address: inner_q < 16'(Depth) ? inner : '0
      };

  always_ff @(posedge clk_i) begin
    if (clear_i) flight_q <= '0;
    else if (advance_i) flight_q <= {flight_q[KeccakStages:1], issued};

    if (clear_i || (advance_i && stage_ends_o)) begin
      {draining_q, half_q, outer_q, inner_q} <= '0;
    end else if (advance_i) begin
      if (issue.closes) draining_q <= 1'b1;
      {half_q, outer_q, inner_q} <= {half_d, outer_d, inner_d};
    end
  end

endmodule
