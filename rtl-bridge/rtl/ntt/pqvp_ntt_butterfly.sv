// A butterfly for both moduli, in five stages. Forwards it gives u + v w and u - v w. The inverse
// gives (u + v) / 2 and (v - u) w / 2, so that a transform needs no scaling at its end.
(* pqvp_map_once *)
module pqvp_ntt_butterfly
  import pqvp_ntt_pkg::*;
(
    input logic clk_i,
    input logic enable_i,
    input logic dsa_i,
    input logic inverse_i,

    input  coefficient_t u_i,
    input  coefficient_t v_i,
    input  coefficient_t w_i,
    output coefficient_t first_o,
    output coefficient_t second_o
);

  coefficient_t u_q[4];
  coefficient_t v_q, w_q, term_q, first_q, second_q;
  logic [45:0] product_q;
  logic [23:0] low_q, quotient_q;

  function automatic coefficient_t sum(coefficient_t x, coefficient_t y);
    return reduced(24'(x) + 24'(y), dsa_i);
  endfunction

  function automatic coefficient_t halved(coefficient_t x);
    return (x >> 1) + (x[0] ? (modulus(dsa_i) >> 1) + 1'b1 : '0);
  endfunction

  // Barrett's estimate, which is at most 1 too low. 2^46 / q and 2^24 / q have few signed digits.
  function automatic logic [23:0] quotient_of(logic [45:0] product);
    logic [47:0] top = 48'(product[45:22]);
    logic [36:0] all = 37'(product[23:0]);
    if (dsa_i) return 24'(((top << 23) + (top << 13) + (top << 3) - top) >> 24);
    return 24'(((all << 12) + (all << 10) - (all << 6) - (all << 4) - all) >> 24);
  endfunction

  function automatic logic [23:0] times_q(logic [23:0] x);
    return x + (dsa_i ? (x << 23) - (x << 13) : (x << 12) - (x << 10) + (x << 8));
  endfunction

  always_ff @(posedge clk_i) begin
    if (enable_i) begin
      u_q[0] <= inverse_i ? halved(sum(u_i, v_i)) : u_i;
      v_q <= inverse_i ? halved(difference(v_i, u_i, dsa_i)) : v_i;
      w_q <= w_i;

      product_q <= 46'(v_q) * 46'(w_q);

      low_q <= product_q[23:0];
      quotient_q <= quotient_of(product_q);

      term_q <= reduced(low_q - times_q(quotient_q), dsa_i);
      for (int i = 1; i < 4; i++) u_q[i] <= u_q[i-1];

      first_q  <= inverse_i ? u_q[3] : sum(u_q[3], term_q);
      second_q <= inverse_i ? term_q : difference(u_q[3], term_q, dsa_i);
    end
  end

  assign first_o  = first_q;
  assign second_o = second_q;

endmodule
