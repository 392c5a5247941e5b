// The bounded-distance decoder for BW8, unfolded: two decoders take the target's halves, and two
// more what each of those leaves of the other half. It takes eight cycles.
module pqvp_scloud_bdd8
  import pqvp_scloud_lattice_pkg::*;
(
    input logic clk_i,
    input logic clear_i,
    input logic advance_i,
    input logic fine_i,

    input  logic            start_i,
    input  gaussian_t [3:0] target_i,
    output logic            last_o,
    output gaussian_t [3:0] point_o
);

  logic [1:0] y_last, z_last;
  logic y_ready_q, z_ready_q;

  always_ff @(posedge clk_i) begin
    if (clear_i) {y_ready_q, z_ready_q} <= '0;
    else if (advance_i) {y_ready_q, z_ready_q} <= {&y_last, &z_last};
  end

  for (genvar s = 0; s < 2; s++) begin : g_side
    gaussian_t [1:0] y, rest, z;

    assign rest = {residual(target_i[3-2*s], y[1]), residual(target_i[2-2*s], y[0])};

    pqvp_scloud_bdd4 u_y (
        .clk_i,
        .clear_i,
        .advance_i,
        .fine_i,
        .start_i,
        .target_i(target_i[2*s+:2]),
        .last_o  (y_last[s]),
        .point_o (y)
    );

    pqvp_scloud_bdd4 u_z (
        .clk_i,
        .clear_i,
        .advance_i,
        .fine_i,
        .start_i (y_ready_q),
        .target_i(rest),
        .last_o  (z_last[s]),
        .point_o (z)
    );
  end

  pqvp_scloud_edc #(
      .N(4)
  ) u_edc (
      .clk_i,
      .clear_i,
      .advance_i,
      .start_i  (z_ready_q),
      .y_left_i (g_side[0].y),
      .z_left_i (g_side[0].z),
      .y_right_i(g_side[1].y),
      .z_right_i(g_side[1].z),
      .target_i,
      .last_o,
      .point_o
  );

endmodule
