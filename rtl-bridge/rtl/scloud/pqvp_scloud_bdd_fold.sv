// A bounded-distance decoder for N Gaussian integers, which runs one for N / 2 four times: on the
// left half, on the right half, and on what each of those leaves of the other half. In that order
// no target depends on the run just before it, so the runs follow without a gap.
module pqvp_scloud_bdd_fold
  import pqvp_scloud_lattice_pkg::*;
#(
    parameter int N = 8
) (
    input logic clk_i,
    input logic clear_i,
    input logic advance_i,

    input  logic              start_i,
    input  gaussian_t [N-1:0] target_i,
    output logic              last_o,
    output gaussian_t [N-1:0] point_o,

    output logic                half_start_o,
    output gaussian_t [N/2-1:0] half_target_o,
    input  logic                half_last_i,
    input  gaussian_t [N/2-1:0] half_point_i
);

  typedef gaussian_t [N/2-1:0] half_t;

  half_t left, right, target_q, y_left_q, y_right_q, z_left_q;
  logic [1:0] runs_q;  // that have ended, modulo 4
  logic start_q, arrived_q;

  assign {right, left} = target_i;
  assign half_start_o = start_q;
  assign half_target_o = target_q;

  always_ff @(posedge clk_i) begin
    if (clear_i) begin
      {runs_q, start_q, arrived_q} <= '0;
      target_q <= '0;
      y_left_q <= '0;
      y_right_q <= '0;
      z_left_q <= '0;
    end else if (advance_i) begin
      start_q   <= start_i || (half_last_i && runs_q != 2'd3);
      arrived_q <= half_last_i;
      if (half_last_i) runs_q <= runs_q + 1'b1;

      if (start_i) begin
        target_q <= left;
      end else if (half_last_i && runs_q == 2'd0) begin
        target_q <= right;
      end else if (half_last_i) begin
        for (int j = 0; j < N / 2; j++) begin
          target_q[j] <= residual(runs_q[0] ? right[j] : left[j],
                                  runs_q[0] ? y_left_q[j] : y_right_q[j]);
        end
      end

      if (arrived_q && runs_q == 2'd1) y_left_q <= half_point_i;
      if (arrived_q && runs_q == 2'd2) y_right_q <= half_point_i;
      if (arrived_q && runs_q == 2'd3) z_left_q <= half_point_i;
    end
  end

  pqvp_scloud_edc #(
      .N(N)
  ) u_edc (
      .clk_i,
      .clear_i,
      .advance_i,
      .start_i  (arrived_q && runs_q == 2'd0),
      .y_left_i (y_left_q),
      .z_left_i (z_left_q),
      .y_right_i(y_right_q),
      .z_right_i(half_point_i),
      .target_i,
      .last_o,
      .point_o
  );

endmodule
