// The bounded-distance decoder for BW4: four rounders, then the choice. It takes three cycles.
//
// All the decoders have this interface: the target stands from start_i to last_o, and the point
// from the cycle after that.
module pqvp_scloud_bdd4
  import pqvp_scloud_lattice_pkg::*;
(
    input logic clk_i,
    input logic clear_i,
    input logic advance_i,
    input logic fine_i,

    input  logic            start_i,
    input  gaussian_t [1:0] target_i,
    output logic            last_o,
    output gaussian_t [1:0] point_o
);

  gaussian_t y_left_q, y_right_q, z_left_q, z_right_q;
  logic rounded_q;

  always_ff @(posedge clk_i) begin
    if (clear_i) begin
      rounded_q <= 1'b0;
      {y_left_q, y_right_q, z_left_q, z_right_q} <= '0;
    end else if (advance_i) begin
      rounded_q <= start_i;
      if (start_i) begin
        automatic gaussian_t y_left = rounded(target_i[0], fine_i);
        automatic gaussian_t y_right = rounded(target_i[1], fine_i);
        y_left_q  <= y_left;
        y_right_q <= y_right;
        z_left_q  <= rounded(residual(target_i[1], y_left), fine_i);
        z_right_q <= rounded(residual(target_i[0], y_right), fine_i);
      end
    end
  end

  pqvp_scloud_edc #(
      .N(2)
  ) u_edc (
      .clk_i,
      .clear_i,
      .advance_i,
      .start_i  (rounded_q),
      .y_left_i (y_left_q),
      .z_left_i (z_left_q),
      .y_right_i(y_right_q),
      .z_right_i(z_right_q),
      .target_i,
      .last_o,
      .point_o
  );

endmodule
