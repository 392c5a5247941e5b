// The four polynomial RAMs, each in two banks. A word lies in the bank that the parity of its
// number gives, so the two words of a butterfly, whose numbers differ in one bit, never share one.
// The sequencer keeps all other accesses in different RAMs.
module pqvp_ntt_polynomials
  import pqvp_ntt_pkg::*;
#(
    parameter int unsigned Lanes = 2
) (
    input logic clk_i,
    input logic advance_i,

    input  access_t                  reads_i [4],
    output coefficient_t [Lanes-1:0] read_o  [4],  // in the next cycle; 0 if it was not valid
    input  access_t                  writes_i[3],
    input  coefficient_t [Lanes-1:0] write_i [3]
);

  localparam int unsigned BankWords = N / Lanes / 2;  // of a polynomial

  coefficient_t [Lanes-1:0] banks[8];

  function automatic logic [3:0] bank_of(access_t at);
    return {at.polynomial.valid, at.polynomial.ram, ^at.word};
  endfunction

  for (genvar b = 0; b < 8; b++) begin : g_bank
    localparam int unsigned Words = BankWords * (b < 2 ? 8 : b < 4 ? 2 : 1);
    typedef logic [$clog2(Words)-1:0] row_t;

    logic reads, writes;
    row_t read_row, write_row;
    coefficient_t [Lanes-1:0] written;

    always_comb begin
      {reads, read_row, writes, write_row, written} = '0;
      for (int p = 0; p < 4; p++) begin
        if (bank_of(reads_i[p]) == 4'(8 + b)) begin
          reads = 1'b1;
          read_row |= row_t'({reads_i[p].polynomial.place, reads_i[p].word[$clog2(BankWords):1]});
        end
      end
      for (int p = 0; p < 3; p++) begin
        if (bank_of(writes_i[p]) == 4'(8 + b)) begin
          writes = 1'b1;
          write_row |= row_t'({writes_i[p].polynomial.place, writes_i[p].word[$clog2(BankWords):1]});
          written |= write_i[p];
        end
      end
    end

    pqvp_ntt_ram #(
        .Words(Words),
        .Bits ($bits(written))
    ) u_ram (
        .clk_i,
        .read_i(advance_i && reads),
        .read_address_i(read_row),
        .word_o(banks[b]),
        .write_i(advance_i && writes),
        .write_address_i(write_row),
        .word_i(written)
    );
  end

  for (genvar p = 0; p < 4; p++) begin : g_read
    logic [3:0] bank_q;

    always_ff @(posedge clk_i) if (advance_i) bank_q <= bank_of(reads_i[p]);
    assign read_o[p] = bank_q[3] ? banks[bank_q[2:0]] : '0;
  end

endmodule
