// The storage of a FIFO that is also a width converter. Byte p of a stream is in lane p of each
// port, modulo its width. Bytes written in one cycle can be read in the next.
//
// A port whose position is always a multiple of its width stays within one row. Any other may
// straddle two, so the row is cut into banks, each with an address of its own. If whole rows are
// written, one bank for each lane of the output is enough.
module pqvp_fifo_ram #(
    parameter int unsigned Bytes = 512,  // a power of two, at least twice the wider port
    parameter int unsigned InBytes = 8,  // a power of two, like all that follow
    parameter int unsigned OutBytes = 4,
    parameter bit InStraddles = 1'b1,
    parameter bit OutStraddles = 1'b1,
    parameter int unsigned BankBytes = 1,  // written as a whole: a row, or divides what straddles
    localparam int unsigned PointerBits = $clog2(Bytes)
) (
    input  logic                     clk_i,
    input  logic                     whole_row_i,    // writes data_i to every part of one
    input  logic                     write_i,
    input  logic [  PointerBits-1:0] write_at_i,
    input  logic [$clog2(InBytes):0] write_bytes_i,
    input  logic [    8*InBytes-1:0] data_i,
    input  logic [  PointerBits-1:0] read_at_i,
    output logic [   8*OutBytes-1:0] data_o
);
  localparam int unsigned RowBytes = InBytes > OutBytes ? InBytes : OutBytes;
  localparam int unsigned ColumnBits = $clog2(RowBytes);
  localparam int unsigned RowBits = PointerBits - ColumnBits;
  localparam int unsigned Ports = RowBytes / OutBytes;  // that a row would fill

  if (Bytes != 2 ** PointerBits || Bytes < 2 * RowBytes) begin : gen_check
    $error("pqvp_fifo_ram: Bytes must be a power of two, at least twice the wider port");
  end

  typedef logic [ColumnBits-1:0] column_t;
  typedef logic [RowBits-1:0] row_t;

  column_t write_column, read_column;
  row_t write_row, read_row, next_read_row;

  assign write_column = column_t'(write_at_i) & ~column_t'(InStraddles ? 0 : InBytes - 1);
  assign read_column = column_t'(read_at_i);
  assign write_row = write_at_i[PointerBits-1:ColumnBits];
  assign read_row = read_at_i[PointerBits-1:ColumnBits];
  assign next_read_row = read_row + 1'b1;

  // The RAMs are distributed, since a block RAM would lie mostly empty, and hide the FIFO from a
  // count of LUTs.
  if (OutStraddles && BankBytes > OutBytes) begin : gen_by_lane
    for (genvar l = 0; l < OutBytes; l++) begin : gen_lane
      (* ram_style = "distributed" *) logic [Ports-1:0][7:0] rows_q[2**RowBits];
      int unsigned port;  // Ports for the first of the next row

      assign port = (32'(read_column) + OutBytes - 1 - l) / OutBytes;
      assign data_o[8*l+:8] = rows_q[port==Ports?next_read_row : read_row][port%Ports];

      always_ff @(posedge clk_i) begin
        if (whole_row_i || write_i) begin
          automatic logic [Ports-1:0][7:0] row;
          for (int unsigned p = 0; p < Ports; p++) row[p] = data_i[8*(p*OutBytes+l)+:8];
          rows_q[write_row] <= row;
        end
      end
    end

    logic unused_write;
    assign unused_write = ^{write_column, write_bytes_i};
  end else begin : gen_by_bank
    row_t next_write_row;
    logic [8*RowBytes-1:0] heads;

    assign next_write_row = write_row + 1'b1;

    for (genvar at = 0; at < RowBytes; at += BankBytes) begin : gen_bank
      (* ram_style = "distributed" *) logic [8*BankBytes-1:0] rows_q[2**RowBits];
      column_t offset;
      logic write_wraps, read_wraps;

      // A bank that an access reaches from the row before.
      assign write_wraps = InStraddles && 32'(write_column) + InBytes > RowBytes + at;
      assign read_wraps = OutStraddles && 32'(read_column) + OutBytes > RowBytes + at;
      assign offset = column_t'(at) - write_column;
      assign heads[8*at+:8*BankBytes] = rows_q[read_wraps?next_read_row : read_row];

      always_ff @(posedge clk_i) begin
        if (whole_row_i || write_i) begin  // a simulator tests this once for all banks
          if (whole_row_i || 32'(offset) < 32'(write_bytes_i)) begin
            rows_q[write_wraps?next_write_row : write_row] <=
              data_i[8*(at%InBytes)+:8*BankBytes];
          end
        end
      end
    end

    if (OutStraddles) begin : gen_lanes
      for (genvar l = 0; l < OutBytes; l++) begin : gen_lane
        logic [Ports-1:0][7:0] choices;
        for (genvar p = 0; p < Ports; p++) begin : gen_choice
          assign choices[p] = heads[8*(p*OutBytes+l)+:8];
        end
        assign data_o[8*l+:8] = choices[((32'(read_column)+OutBytes-1-l)/OutBytes)%Ports];
      end
    end else begin : gen_whole
      pqvp_mux #(
          .Bits (8 * OutBytes),
          .Words(Ports)
      ) u_mux (
          .words_i (heads),
          .select_i(32'(read_column) / OutBytes),
          .word_o  (data_o)
      );
    end
  end

endmodule
