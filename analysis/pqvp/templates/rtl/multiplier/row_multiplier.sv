// A multiplier for Saber's ring with nothing but an APB slave and an interrupt. Each row adds one
// small coefficient times the rotated large operand to the product, Lanes coefficients in a cycle.
//
//   0x000  CTRL     write 1 to start
//   0x004  STATUS   bit 0: done, which raises the interrupt; any write clears it
//   0x100  SMALL    256 coefficients of a byte each
//   0x200  LARGE    256 coefficients of 16 bits each
//   0x400  PRODUCT  the same
module row_multiplier #(
    parameter int Lanes = 16  // a power of two up to 256
) (
    input  logic        clk,
    input  logic        rst_n,
    input  logic        psel,
    input  logic        penable,
    input  logic        pwrite,
    input  logic [11:0] paddr,
    input  logic [31:0] pwdata,
    output logic [31:0] prdata,
    output logic        irq,
    output logic        busy
);
  if (Lanes < 1 || Lanes > 256 || (Lanes & (Lanes - 1)) != 0) begin : gen_check
    $error("Lanes must be a power of two up to 256");
  end

  logic [3:0] small_q[256];
  logic [12:0] large_q[256], product_q[256];
  logic [7:0] row_q, column_q;
  logic write, last_column;

  assign write = psel && penable && pwrite;
  assign last_column = column_q == 8'(256 - Lanes);

  always_ff @(posedge clk) begin
    if (!rst_n) begin
      {busy, irq, row_q, column_q} <= '0;
    end else if (busy) begin
      column_q <= column_q + 8'(Lanes);
      if (last_column) row_q <= row_q + 8'd1;
      if (last_column && row_q == 8'd255) {busy, irq} <= 2'b01;
    end else if (write && paddr == 12'h000) begin
      busy <= pwdata[0];
    end else if (write && paddr == 12'h004) begin
      irq <= 1'b0;
    end
  end

  always_ff @(posedge clk) begin
    if (write && paddr[11:8] == 4'h1) begin
      for (int i = 0; i < 4; i++) small_q[{paddr[7:2], 2'(i)}] <= pwdata[8*i+:4];
    end
    if (write && paddr[11:9] == 3'h1) begin
      for (int i = 0; i < 2; i++) large_q[{paddr[8:2], 1'(i)}] <= pwdata[16*i+:13];
    end
  end

  for (genvar lane = 0; lane < Lanes; lane++) begin : gen_lane
    logic [7:0] index;
    logic [12:0] term, so_far;

    assign index = column_q | 8'(lane);
    assign term = 13'(signed'(small_q[row_q])) * large_q[8'(index-row_q)];
    assign so_far = row_q == '0 ? '0 : product_q[index];

    // x^256 = -1
    always_ff @(posedge clk) if (busy) product_q[index] <= index < row_q ? so_far - term : so_far + term;
  end

  assign prdata = paddr[10] ? {16'(product_q[{paddr[8:2], 1'b1}]), 16'(product_q[{paddr[8:2], 1'b0}])}
                            : 32'(irq);
endmodule
