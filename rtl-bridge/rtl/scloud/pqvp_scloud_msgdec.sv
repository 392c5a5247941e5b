// MsgDec for one group: the decoder for BW32, which is sixteen runs of the one for BW8, and then
// the delabelling. While enable_i is high it decodes one group after another.
module pqvp_scloud_msgdec
  import pqvp_scloud_lattice_pkg::*;
(
    input logic clk_i,
    input logic clear_i,
    input logic advance_i,
    input logic fine_i,

    input  logic   enable_i,
    input  group_t group_i,   // stands until last_o
    output logic   last_o,
    output label_t label_o    // with last_o
);

  gaussian_t [15:0] target32, point32;
  gaussian_t [7:0] target16, point16;
  gaussian_t [3:0] target8, point8;
  logic busy_q, start16, start8, last32, last16, last8;

  always_comb begin
    target32 = '0;
    if (enable_i) begin
      for (int j = 0; j < Slots / 2; j++) begin
        target32[j] = {part_t'(group_i[2*j+1]) << GuardBits, part_t'(group_i[2*j]) << GuardBits};
      end
    end
  end

  pqvp_scloud_bdd_fold #(
      .N(16)
  ) u_bdd32 (
      .clk_i,
      .clear_i,
      .advance_i,
      .start_i(enable_i && !busy_q),
      .target_i(target32),
      .last_o(last32),
      .point_o(point32),
      .half_start_o(start16),
      .half_target_o(target16),
      .half_last_i(last16),
      .half_point_i(point16)
  );

  pqvp_scloud_bdd_fold #(
      .N(8)
  ) u_bdd16 (
      .clk_i,
      .clear_i,
      .advance_i,
      .start_i(start16),
      .target_i(target16),
      .last_o(last16),
      .point_o(point16),
      .half_start_o(start8),
      .half_target_o(target8),
      .half_last_i(last8),
      .half_point_i(point8)
  );

  pqvp_scloud_bdd8 u_bdd8 (
      .clk_i,
      .clear_i,
      .advance_i,
      .fine_i,
      .start_i (start8),
      .target_i(target8),
      .last_o  (last8),
      .point_o (point8)
  );

  // Each layer's halving spoils a slot's top bit, and four must remain.
  typedef logic [4+Butterflies-1:0] slot_t;

  slot_t [Slots-1:0] slots_q;
  logic [Butterflies+1:0] delabel_q;  // one-hot: the load, the layers, the result

  assign last_o = delabel_q[Butterflies+1];

  function automatic slot_t in_units(part_t part);
    return slot_t'(fine_i ? part >> 10 : part >> 11);
  endfunction

  // Eight butterflies serve every layer, since a perfect shuffle follows each.
  always_ff @(posedge clk_i) begin
    if (clear_i) begin
      {busy_q, delabel_q} <= '0;
      slots_q <= '0;
    end else if (advance_i && enable_i) begin
      busy_q <= !last_o;
      delabel_q <= {delabel_q[Butterflies:0], last32};
      if (delabel_q[0]) begin
        for (int j = 0; j < Slots / 2; j++) begin
          slots_q[2*j+:2] <= {in_units(point32[j].im), in_units(point32[j].re)};
        end
      end else if (delabel_q[Butterflies:1] != '0) begin
        for (int j = 0; j < Slots / 4; j++) begin
          automatic slot_t re = slots_q[4*j+2] - slots_q[4*j];
          automatic slot_t im = slots_q[4*j+3] - slots_q[4*j+1];
          slots_q[2*j+:2] <= slots_q[4*j+:2];
          slots_q[Slots/2+2*j+:2] <= {slot_t'(im - re) >> 1, slot_t'(im + re) >> 1};
        end
      end
    end
  end

  // What an imaginary part has beyond its bits is taken off the real part too.
  function automatic label_t label_of(offsets_t offsets, masks_t masks);
    label_t label = '0;
    logic [3:0] re, im;
    for (int s = 0; s < Slots; s += 2) begin
      im = 4'(slots_q[s+1]);
      re = 4'(slots_q[s]) - (im & ~masks[s+1]);
      label |= label_t'(4'(re & masks[s])) << offsets[s];
      label |= label_t'(4'(im & masks[s+1])) << offsets[s+1];
    end
    return label;
  endfunction

  always_comb begin
    label_o = '0;
    if (last_o && fine_i) label_o = label_of(FineOffsets, FineMasks);
    else if (last_o) label_o = label_of(CoarseOffsets, CoarseMasks);
  end

endmodule
