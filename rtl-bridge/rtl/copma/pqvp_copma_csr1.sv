// CSR-I: the serial-in, serial-out circular shift register that holds D.
module pqvp_copma_csr1 #(
    parameter int N = 256,
    parameter int LargeBits = 13,
    parameter int LoadBits = LargeBits
) (
    input logic clk_i,
    input logic expect_zero_i,  // for the assertion only
    input logic load_i,
    input logic shift_i,        // on to the next coefficient

    input  logic [ LoadBits-1:0] d_i,
    output logic [LargeBits-1:0] d_o
);

  localparam int Bits = N * LargeBits;
  localparam int SegmentBits = 64;  // as in pqvp_delay_line
  localparam int Segments = Bits / SegmentBits;

  if (Bits % LoadBits != 0 || Bits % SegmentBits != 0 || LoadBits > SegmentBits) begin : g_bad_load
    $error("LoadBits and 64 must divide N * LargeBits, and LoadBits must be at most 64");
  end

  typedef logic [SegmentBits-1:0] segment_t;

  for (genvar i = 0; i < Segments; i++) begin : g_segment
    segment_t d_q, above;

    if (i + 1 < Segments) begin : g_inner
      assign above = g_segment[i+1].d_q;
    end else begin : g_top
      assign above = load_i ? segment_t'(d_i) : segment_t'(d_o);
    end

    always_ff @(posedge clk_i) begin
      if (load_i || shift_i) begin
        d_q <= load_i ? d_q >> LoadBits | above << (SegmentBits - LoadBits) :
            d_q >> LargeBits | above << (SegmentBits - LargeBits);
      end
    end

`ifndef SYNTHESIS
    always_ff @(posedge clk_i) if (expect_zero_i) assert (d_q == '0);
`endif
  end

  assign d_o = g_segment[0].d_q[LargeBits-1:0];

endmodule
