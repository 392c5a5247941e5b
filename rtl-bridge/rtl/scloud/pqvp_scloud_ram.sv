// Twelve banks of single-port synchronous RAM, with a write enable for each lane of a word. A
// bank's output holds the word that was read last.
module pqvp_scloud_ram
  import pqvp_scloud_pkg::*;
#(
    parameter int Width = 96,
    parameter int Lanes = 1
) (
    input logic  clk_i,
    input logic  advance_i,
    input wipe_t wipe_i,

    input  banks_t                        enable_i,
    input  logic                          write_i,
    input  logic   [Lanes-1:0]            lanes_i,
    input  index_t [Banks-1:0]            address_i,
    input  logic   [Banks-1:0][Width-1:0] data_i,     // must be zero during a wipe
    output logic   [Width-1:0]            data_o    [Banks],
    output accesses_t                     accesses_o
);

  localparam int LaneBits = Width / Lanes;

  if (Width % Lanes != 0) begin : g_bad_lanes
    $error("Lanes must divide Width");
  end

  banks_t enable;
  logic wiping, write;

  assign wiping = wipe_i.write || wipe_i.read;
  assign enable = !advance_i ? '0 : wiping ? '1 : enable_i;
  assign write = wiping ? wipe_i.write : write_i;
  assign accesses_o.writes = write ? 8'($countones(enable)) : '0;
  assign accesses_o.reads = write ? '0 : 8'($countones(enable));

  for (genvar b = 0; b < Banks; b++) begin : g_bank
    logic [Width-1:0] words_q[Depth];
    logic [Width-1:0] data_q;

    always_ff @(posedge clk_i) begin
      if (enable[b]) begin
        automatic index_t address = wiping ? wipe_i.address : address_i[b];
        if (write) begin
          for (int l = 0; l < Lanes; l++) begin
            if (wiping || lanes_i[l]) begin
              words_q[address][LaneBits*l+:LaneBits] <= data_i[b][LaneBits*l+:LaneBits];
            end
          end
        end else begin
          data_q <= words_q[address];
        end
      end
    end

    assign data_o[b] = data_q;

`ifndef SYNTHESIS
    always_ff @(posedge clk_i) begin
      if (advance_i && wipe_i.read) for (int a = 0; a < Depth; a++) assert (words_q[a] == '0);
    end
`endif
  end

endmodule
