// The paper's Random Bits Generator: the seeds, the Keccak pipeline with its input formats, and the
// samplers on its output. docs/designs/scloud-scheme.md defines the draws and the frames.
module pqvp_scloud_rbitsg
  import pqvp_keccak_pkg::state_t;
  import pqvp_scloud_pkg::*;
(
    input logic   clk_i,
    input logic   clear_i,
    input logic   advance_i,
    input level_e level_i,
    input logic   keys_i,     // the job generates keys

    input  move_t move_i,
    input  word_t word_i,
    output word_t word_o,

    input token_t       issue_i,
    input token_t       execute_i,
    input seed_t        message_i,
    input block_t       b_i,        // [column][row]
    input block_t       c_i,
    input logic   [3:0] pad_i,
    input logic         reject_i,

    output block_t                 uniform_o,
    output block_t                 noise_o,
    output banks_t                 sampled_o,
    output index_t     [Banks-1:0] sampled_address_o,
    output ternaries_t [Banks-1:0] sampled_word_o,
    output logic                   all_sampled_o,
    output logic                   permutes_o
);

  // In bytes, and the first byte of the padding.
  localparam int Rate = 136, Sha512Rate = 72;
  localparam logic [7:0] Shake = 8'h1F, Sha3 = 8'h06, PaddingEnd = 8'h80;
  localparam logic [7:0] TagA = 1, TagS = 2, TagE = 3, TagSPrime = 4, TagE1E2 = 5;
  localparam logic [7:0] TagH = 6, TagK = 7;

  typedef logic [Rate-1:0][7:0] frame_t;

  word_t [1:0] seed_a_q;
  seed_t r1_q;  // alpha or the coins, until F has run
  seed_t r2_q, hpk_q, z_q;
  seed_t key_q;  // k, and then the shared secret
  state_t sponge_in, sponge;

  function automatic frame_t draw_of_a(logic [15:0] i, logic [15:0] j);
    return frame_t'({Shake, 8'(level_i), TagA, j, i, seed_a_q});
  endfunction

  function automatic frame_t draw(seed_t seed, logic [7:0] tag, logic [15:0] i, logic [15:0] j);
    return frame_t'({Shake, 8'(level_i), tag, j, i, seed});
  endfunction

  function automatic frame_t message_and_hash();
    case (level_i)
      Level128: return frame_t'({Sha3, hpk_q, message_i[1:0]});
      Level192: return frame_t'({Sha3, hpk_q, message_i[2:0]});
      default:  return frame_t'({Sha3, hpk_q, message_i});
    endcase
  endfunction

  assign permutes_o = issue_i.action inside {Absorb, Step, AddNoise} ||
      (issue_i.action == Multiply && issue_i.stage inside {MultiplyAS, MultiplySA});

  always_comb begin
    automatic logic [15:0] half = 16'(issue_i.half), outer = 16'(issue_i.outer);
    automatic frame_t frame = '0;
    automatic logic chained = issue_i.action == Absorb && !issue_i.first;

    if (issue_i.action == Multiply) begin
      if (issue_i.stage == MultiplyAS) frame = draw_of_a(outer, issue_i.inner);
      else frame = draw_of_a(issue_i.inner, outer);
    end else if (issue_i.action != Nothing) begin
      case (issue_i.stage)
        Sample: frame = draw(r1_q, keys_i ? TagS : TagSPrime, issue_i.inner, '0);
        MultiplyAS: frame = draw(r2_q, TagE, outer, half);
        MultiplySA: frame = draw(r2_q, TagE1E2, half, outer);
        MultiplySB: frame = draw(r2_q, TagE1E2, half, outer + 16'(n_blocks(level_i)));
        Expand: frame = frame_t'({Shake, r1_q});
        Derive: frame = message_and_hash();
        HashKey: begin
          frame = frame_t'({8'(level_i), TagH, transpose(b_i), seed_t'(seed_a_q)});
          if (issue_i.last) frame[Rate-1] = Sha3;
        end
        default: begin
          frame = frame_t'({pad_i, 8'(level_i), TagK, c_i, reject_i ? z_q : key_q});
          if (issue_i.last) frame[Rate-1] = Shake;
        end
      endcase
    end
    if (issue_i.stage == Derive) frame[Sha512Rate-1] = PaddingEnd;
    else if (issue_i.action != Absorb || issue_i.last) frame[Rate-1] |= PaddingEnd;

    sponge_in = state_t'(frame);
    if (chained) sponge_in ^= sponge;
  end

  pqvp_scloud_hashf u_hashf (
      .clk_i,
      .clear_i,
      .advance_i,
      .valid_i(permutes_o),
      .state_i(sponge_in),
      .state_o(sponge)
  );

  always_ff @(posedge clk_i) begin
    if (clear_i) begin
      seed_a_q <= '0;
      r1_q <= '0;
      r2_q <= '0;
      hpk_q <= '0;
      z_q <= '0;
      key_q <= '0;
    end else if (advance_i && move_i.put) begin
      case (move_i.field)
        MoveSeedA: seed_a_q[move_i.at.minor[0]] <= word_i;
        MoveCoins: r1_q[move_i.at.minor[1:0]] <= word_i;
        MoveHpk: hpk_q[move_i.at.minor[1:0]] <= word_i;
        MoveZ: z_q[move_i.at.minor[1:0]] <= word_i;
        default: ;
      endcase
    end else if (advance_i && execute_i.closes) begin
      case (execute_i.stage)
        Expand: begin
          if (keys_i) seed_a_q <= sponge[1:0];
          r1_q <= keys_i ? sponge[5:2] : sponge[3:0];
          r2_q <= keys_i ? sponge[9:6] : sponge[7:4];
        end
        Derive: begin
          r1_q  <= sponge[3:0];
          key_q <= sponge[7:4];
        end
        HashKey: hpk_q <= sponge[3:0];
        HashCiphertext: key_q <= sponge[3:0];
        default: ;
      endcase
    end
  end

  always_comb begin
    case (move_i.field)
      MoveSeedA: word_o = seed_a_q[move_i.held.minor[0]];
      MoveHpk: word_o = hpk_q[move_i.held.minor[1:0]];
      MoveZ: word_o = z_q[move_i.held.minor[1:0]];
      MoveSecret: word_o = key_q[move_i.held.minor[1:0]];
      default: word_o = '0;
    endcase
  end

  logic [Side-1:0][Side-1:0][13:0] fields;
  logic [6:0] eta_mask;
  banks_t lanes, done;

  assign fields = sponge[13:0];
  assign eta_mask = 7'(keys_i ? by_level(level_i, 127, 3, 7) : by_level(level_i, 127, 1, 3));
  assign lanes = keys_i ? nbar_banks(level_i) : mbar_banks(level_i);
  assign all_sampled_o = done == '1;

  always_comb begin
    uniform_o = '0;
    if (execute_i.action == Multiply) begin
      for (int r = 0; r < Side; r++) begin
        for (int c = 0; c < Side; c++) uniform_o[r][c] = cell_t'(fields[r][c]);
      end
    end
  end

  pqvp_scloud_gen_e u_gen_e (
      .enable_i(execute_i.action == AddNoise),
      .mask_i  (eta_mask),
      .random_i(fields),
      .noise_o
  );

  for (genvar l = 0; l < Banks; l++) begin : g_lane
    pqvp_scloud_gen_s u_gen_s (
        .clk_i,
        .clear_i,
        .advance_i,
        .start_i(lanes[l] && issue_i.stage == Expand),
        .blocks_i(keys_i ? n_blocks(level_i) : m_blocks(level_i)),
        .step_i(execute_i.action == Step),
        .random_i(fields[l/Side][l%Side][10:0]),
        .done_o(done[l]),
        .write_o(sampled_o[l]),
        .address_o(sampled_address_o[l]),
        .word_o(sampled_word_o[l])
    );
  end

  logic unused;
  assign unused = ^{move_i, issue_i, execute_i};

endmodule
