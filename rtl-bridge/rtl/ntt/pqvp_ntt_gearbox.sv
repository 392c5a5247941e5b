// A queue of bits, which turns words into groups of fields and back. In a cycle some leave its
// front, and others join behind the rest.
module pqvp_ntt_gearbox #(
    parameter int unsigned Spare = 48  // bits beside which a word still fits
) (
    input logic clk_i,
    input logic clear_i,
    input logic enable_i,

    output logic [Spare+63:0] front_o,
    input  logic [       8:0] wanted_bits_i,
    output logic              ready_o,        // it holds so many
    input  logic              take_i,

    output logic              room_o,      // for a word
    input  logic              put_i,
    input  logic [       8:0] put_bits_i,
    input  logic [Spare+63:0] bits_i       // zero above those
);

  logic [Spare+63:0] bits_q;
  logic [8:0] count_q, rest;

  assign front_o = bits_q;
  assign ready_o = count_q >= wanted_bits_i;
  assign rest = take_i ? count_q - wanted_bits_i : count_q;
  assign room_o = rest <= 9'(Spare);

  always_ff @(posedge clk_i) begin
    if (clear_i) begin
      bits_q  <= '0;
      count_q <= '0;
    end else if (enable_i) begin
      bits_q  <= (take_i ? bits_q >> wanted_bits_i : bits_q) | (put_i ? bits_i << rest : '0);
      count_q <= put_i ? rest + put_bits_i : rest;
    end
  end

endmodule
