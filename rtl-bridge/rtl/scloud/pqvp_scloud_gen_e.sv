// Gen_E/E': 64 binomial samplers, each two adder trees and a subtractor.
module pqvp_scloud_gen_e
  import pqvp_scloud_pkg::*;
(
    input  logic                               enable_i,
    input  logic   [6:0]                       mask_i,    // eta ones
    input  logic   [Side-1:0][Side-1:0][13:0] random_i,
    output block_t                             noise_o
);

  always_comb begin
    noise_o = '0;
    if (enable_i) begin
      for (int r = 0; r < Side; r++) begin
        for (int c = 0; c < Side; c++) begin
          noise_o[r][c] = cell_t'($countones(random_i[r][c][6:0] & mask_i)) -
              cell_t'($countones(random_i[r][c][13:7] & mask_i));
        end
      end
    end
  end

endmodule
