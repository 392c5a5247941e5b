// A synchronous RAM with one read port and one write port. Its output holds between reads.
module pqvp_ntt_ram #(
    parameter int unsigned Words = 1280,
    parameter int unsigned Bits  = 64,
    parameter int unsigned Parts = 1     // of a word, each with a write enable
) (
    input logic clk_i,

    input  logic                     read_i,
    input  logic [$clog2(Words)-1:0] read_address_i,
    output logic [         Bits-1:0] word_o,

    input logic [        Parts-1:0] write_i,
    input logic [$clog2(Words)-1:0] write_address_i,
    input logic [         Bits-1:0] word_i
);

  localparam int unsigned PartBits = Bits / Parts;

  logic [Bits-1:0] words_q[Words];
  logic [Bits-1:0] word_q;

  always_ff @(posedge clk_i) begin
    for (int p = 0; p < Parts; p++) begin
      if (write_i[p]) words_q[write_address_i][p*PartBits+:PartBits] <= word_i[p*PartBits+:PartBits];
    end
    if (read_i) word_q <= words_q[read_address_i];
  end

  assign word_o = word_q;

endmodule
