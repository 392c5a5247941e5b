// One butterfly's table of twiddle factors: the root of unity to the power of the node's number,
// with its bits reversed.
module pqvp_ntt_twiddle
  import pqvp_ntt_pkg::*;
(
    input  logic               dsa_i,
    input  logic         [7:0] node_i,
    output coefficient_t       twiddle_o
);

  function automatic coefficient_t [N-1:0] powers(int layers, longint root, longint q);
    coefficient_t [N-1:0] result = 0;
    longint power = 1;
    for (int exponent = 0; exponent < 1 << layers; exponent++) begin
      int reversed = 0;
      for (int i = 0; i < layers; i++) reversed = 2 * reversed + (exponent >> i & 1);
      result[reversed] = coefficient_t'(power);
      power = power * root % q;
    end
    return result;
  endfunction

  localparam coefficient_t [N-1:0] KemTwiddles = powers(7, 17, longint'(KemQ));
  localparam coefficient_t [N-1:0] DsaTwiddles = powers(8, 1753, longint'(DsaQ));

  assign twiddle_o = dsa_i ? DsaTwiddles[node_i] : KemTwiddles[{1'b0, node_i[6:0]}];

endmodule
