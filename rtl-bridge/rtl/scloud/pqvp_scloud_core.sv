// The Scloud+ KEM, as a core for the shell. docs/designs/scloud.md describes it.
//
// Our implementation of the architecture in Tian, Wei, Xu, Wang, Wang, Qiu, Yao and Zeng, "Fast
// Scloud+: A Fast Hardware Implementation for the Unstructured LWE-based KEM - Scloud+".
module pqvp_scloud_core
  import pqvp_core_pkg::*;
  import pqvp_scloud_pkg::*;
#(
    parameter int Multipliers = 1  // block multipliers: 1, as in the paper, or 2
) (
    input  logic  clk_i,
    input  logic  rst_ni,
    input  logic  clear_i,
    input  logic  start_i,
    input  job_t  job_i,
    output step_t step_o,
    input  logic  advance_i,

    input  word_t   in0_i,    // the key
    input  word_t   in1_i,    // the ciphertext
    input  word_t   in2_i,    // the seed
    output word_t   out_o,
    output events_t events_o
);

  if (!(Multipliers inside {1, 2})) begin : g_bad_multipliers
    $error("Multipliers must be 1 or 2");
  end

  level_e level;
  operation_e operation;
  stage_e stage;
  tokens_t tokens;
  wipe_t wipe;
  move_t move;
  logic clear, keys, storing, stage_ends, take, give, moved, all_sampled, decoded;

  // No job leaves anything for the next, so each begins with empty registers. That is also their
  // reset, and their part of zeroize.
  assign clear = start_i || clear_i;
  assign keys  = generates_keys(operation);

  pqvp_scloud_sequencer u_sequencer (
      .clk_i,
      .rst_ni,
      .clear_i,
      .start_i,
      .job_i,
      .step_o,
      .advance_i,
      .stage_ends_i(stage_ends),
      .take_i(take),
      .give_i(give),
      .level_o(level),
      .operation_o(operation),
      .stage_o(stage),
      .storing_o(storing)
  );

  pqvp_scloud_control #(
      .Multipliers(Multipliers)
  ) u_control (
      .clk_i,
      .clear_i(clear),
      .advance_i,
      .level_i(level),
      .stage_i(stage),
      .moved_i(moved),
      .sampled_i(all_sampled),
      .decoded_i(decoded),
      .stage_ends_o(stage_ends),
      .tokens_o(tokens),
      .wipe_o(wipe)
  );

  row_t item, stored_item;
  word_t seed_word, message_word;
  logic [3:0] arriving_pad, pad;

  pqvp_scloud_mover u_mover (
      .clk_i,
      .clear_i(clear),
      .advance_i,
      .level_i(level),
      .stage_i(stage),
      .storing_i(storing),
      .last_o(moved),
      .take_o(take),
      .word_i(step_o.take[0] ? in0_i : step_o.take[1] ? in1_i : in2_i),
      .give_o(give),
      .word_o(out_o),
      .move_o(move),
      .item_o(item),
      .pad_o(arriving_pad),
      .item_i(stored_item | row_t'(seed_word) | row_t'(message_word))
  );

  banks_t sampled;
  index_t [Banks-1:0] sampled_address;
  ternaries_t [Banks-1:0] sampled_word;
  ternaries_t vectors[Banks];
  block_t b, c, uniform, noise, encoded, result;
  seed_t message;
  accesses_t [2:0] accesses;
  logic [7:0] products;
  logic differs, permutes, encoding;

  pqvp_scloud_memory #(
      .Multipliers(Multipliers)
  ) u_memory (
      .clk_i,
      .clear_i(clear),
      .advance_i,
      .wipe_i(wipe),
      .level_i(level),
      .checking_i(operation == Decaps),
      .move_i(move),
      .item_i(item),
      .pad_i(arriving_pad),
      .item_o(stored_item),
      .sampled_i(sampled),
      .sampled_address_i(sampled_address),
      .sampled_word_i(sampled_word),
      .tokens_i(tokens),
      .result_i(result),
      .vectors_o(vectors),
      .b_o(b),
      .c_o(c),
      .pad_o(pad),
      .differs_o(differs),
      .accesses_o(accesses)
  );

  pqvp_scloud_rbitsg u_rbitsg (
      .clk_i,
      .clear_i(clear),
      .advance_i,
      .level_i(level),
      .keys_i(keys),
      .move_i(move),
      .word_i(word_t'(item)),
      .word_o(seed_word),
      .issue_i(tokens.issue),
      .execute_i(tokens.execute),
      .message_i(message),
      .b_i(b),
      .c_i(c),
      .pad_i(pad),
      .reject_i(differs),
      .uniform_o(uniform),
      .noise_o(noise),
      .sampled_o(sampled),
      .sampled_address_o(sampled_address),
      .sampled_word_o(sampled_word),
      .all_sampled_o(all_sampled),
      .permutes_o(permutes)
  );

  pqvp_scloud_matm #(
      .Multipliers(Multipliers)
  ) u_matm (
      .clk_i,
      .clear_i(clear),
      .advance_i,
      .level_i(level),
      .execute_i(tokens.execute),
      .vectors_i(vectors),
      .uniform_i(uniform),
      .noise_i(noise),
      .message_i(encoded),
      .b_i(b),
      .c_i(c),
      .retire_i(tokens.retire),
      .result_o(result),
      .products_o(products)
  );

  pqvp_scloud_msgfunc u_msgfunc (
      .clk_i,
      .clear_i(clear),
      .advance_i,
      .level_i(level),
      .move_i(move),
      .word_i(word_t'(item)),
      .word_o(message_word),
      .message_o(message),
      .encode_i(stage == Expand && stage_ends && !keys),
      .encoding_o(encoding),
      .execute_i(tokens.execute),
      .block_o(encoded),
      .retire_i(tokens.retire),
      .result_i(result),
      .decode_i(stage == Decode),
      .decoded_o(decoded)
  );

  assign events_o = '{
          ram_s: accesses[0],
          ram_b: accesses[1],
          ram_c: accesses[2],
          permutations: 8'(permutes),
          block_products: products,
          sampler_steps: 8'(tokens.execute.action == Step && !all_sampled),
          noise_blocks: 8'(tokens.execute.action == AddNoise),
          encoder_cycles: 8'(encoding),
          decoder_cycles: 8'(stage == Decode)
      };

endmodule
