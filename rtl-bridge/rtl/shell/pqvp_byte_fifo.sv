// A FIFO that is also a width converter: any number of bytes up to a port's width may enter and
// leave in each cycle. Bytes pushed in one cycle can be read in the next.
//
// Consecutive bytes lie in different banks, so each bank needs one write and one read port. Its
// users count the bytes, and never push past its size or pop what is not there.
module pqvp_byte_fifo #(
    parameter int unsigned Bytes = 512,  // a power of two, at least twice the wider port
    parameter int unsigned InBytes = 8,
    parameter int unsigned OutBytes = 4,
    // Every push, or every pop, is a whole word, but for the last before a restart.
    parameter bit WholeIn = 1'b0,
    parameter bit WholeOut = 1'b0,
    localparam int unsigned PointerBits = $clog2(Bytes)
) (
    input  logic                   clk_i,
    input  logic                   restart_i,  // empties it
    input  logic                   wipe_i,     // writes zeros to the next row of every bank
    input  logic [PointerBits-1:0] push_i,
    input  logic [  8*InBytes-1:0] data_i,
    input  logic [PointerBits-1:0] pop_i,
    output logic [ 8*OutBytes-1:0] data_o
);
  localparam int unsigned BankBits = $clog2(InBytes > OutBytes ? InBytes : OutBytes);
  localparam int unsigned Banks = 2 ** BankBits;
  localparam int unsigned RowBits = PointerBits - BankBits;
  // A port is rotated over the power of two that holds it, and not over all the banks.
  localparam int unsigned InLanes = 2 ** $clog2(InBytes);
  localparam int unsigned OutLanes = 2 ** $clog2(OutBytes);

  if (Bytes != 2 ** PointerBits || Bytes < 2 * Banks || Banks < 2) begin : gen_check
    $error("pqvp_byte_fifo: Bytes must be a power of two, at least twice the wider port");
  end

  typedef logic [BankBits-1:0] bank_t;
  typedef logic [RowBits-1:0] row_t;
  typedef struct packed {
    row_t  row;
    bank_t bank;
  } pointer_t;

  pointer_t write_q, read_q;
  bank_t write_bank, read_bank, read_lane;
  logic [InLanes-1:0][7:0] entering, rotated;
  logic [OutLanes-1:0][Banks/OutLanes-1:0][7:0] heads;
  logic [OutLanes-1:0][7:0] leaving;

  // Whole words of a power of two keep a pointer aligned, so they need no rotator.
  assign write_bank = write_q.bank & ~bank_t'(WholeIn && InBytes == InLanes ? InLanes - 1 : 0);
  assign read_bank = read_q.bank & ~bank_t'(WholeOut && OutBytes == OutLanes ? OutLanes - 1 : 0);
  assign read_lane = read_bank & bank_t'(OutLanes - 1);
  assign entering = (8 * InLanes)'(data_i);

  for (genvar l = 0; l < InLanes; l++) begin : gen_in
    assign rotated[l] = entering[(l-32'(write_bank))%InLanes];
  end

  always_ff @(posedge clk_i) begin
    if (restart_i) begin
      write_q <= '0;
      read_q  <= '0;
    end else begin
      write_q <= write_q + (wipe_i ? PointerBits'(Banks) : push_i);
      read_q  <= read_q + pop_i;
    end
  end

  for (genvar b = 0; b < Banks; b++) begin : gen_bank
    logic [7:0] bytes_q[2**RowBits];
    bank_t write_lane;
    row_t write_row, read_row;

    // A bank below the pointer's is a row further on.
    assign write_lane = bank_t'(b) - write_bank;
    assign write_row = write_q.row + row_t'((BankBits + 1)'(b) < {1'b0, write_bank});
    assign read_row = read_q.row + row_t'((BankBits + 1)'(b) < {1'b0, read_bank});
    assign heads[b%OutLanes][b/OutLanes] = bytes_q[read_row];

    always_ff @(posedge clk_i) begin
      if (wipe_i || PointerBits'(write_lane) < push_i) begin
        bytes_q[write_row] <= wipe_i ? '0 : rotated[b%InLanes];
      end
    end
  end

  for (genvar l = 0; l < OutLanes; l++) begin : gen_lane
    logic wraps;
    assign wraps = (BankBits + 1)'(l) < {1'b0, read_lane};
    assign leaving[l] = heads[l][(32'(read_bank)/OutLanes+32'(wraps))%(Banks/OutLanes)];
  end

  for (genvar i = 0; i < OutBytes; i++) begin : gen_out
    assign data_o[8*i+:8] = leaving[(32'(read_lane)+i)%OutLanes];
  end

endmodule
