// The NTT coprocessor's whole operations, against the schemes' software, with which it shares only
// the Keccak permutation and sponge. multipliers_test.cpp has its products.
#include "models/accelerators/ntt/ntt.hpp"

#include <set>

#include "models/accelerators/ntt/commands.h"
#include "models/accelerators/schemes.hpp"
#include "tests/models/accelerators/keccak/agreement.hpp"
#include "tests/support/full.hpp"

namespace pqvp::test {
namespace {

using Fields = std::vector<Bytes>;

/// An operation, with what the software makes of it: no output if that refuses the key.
struct Call {
  Call(const char* name, unsigned number, Fields given)
      : scheme(&scheme_named(name)), operation(number), inputs(std::move(given)) {
    outputs = outputs_of(*scheme, operation,
                         std::vector<std::span<const std::uint8_t>>(inputs.begin(), inputs.end()));
  }

  const pqvp_scheme* scheme;
  unsigned operation;
  Fields inputs, outputs;
};

using Calls = std::vector<Call>;

Rigs::CoreFactory core(std::uint32_t butterflies = 4) {
  return [=] { return std::make_unique<Ntt>(Ntt::Config{butterflies}); };
}

constexpr std::uint32_t result_at = ram_base + 0x1'8003;

pqvp_job place(const Session& session, const Call& call) {
  const unsigned first = fields_in(call.scheme->kind->operations[call.operation].outputs).front();
  pqvp_job job{.command = pqvp_ntt_command(call.scheme->id, call.operation),
               .out = {result_at, call.scheme->bytes[first]}};
  for (std::uint32_t s = 0; s < call.inputs.size(); ++s) {
    job.in[s] = {ram_base + (0x7FFF * s), static_cast<std::uint32_t>(call.inputs[s].size())};
    if (job.in[s].bytes != 0) session.store(job.in[s].address, call.inputs[s]);
  }
  session.store(result_at, Bytes(job.out.bytes, 0xEE));
  return job;
}

void expect_right(Recorder& recorder, const Call& call) {
  const Session& session = *recorder.session;
  const auto where = fmt::format("{} {} {}", call.scheme->name, call.operation, session.at());
  pqvp_job job = place(session, call);
  if (call.outputs.empty()) {
    EXPECT_EQ(recorder.run(job), PQVP_ERROR_OPERAND) << where;
    EXPECT_EQ(session.load(result_at, job.out.bytes), Bytes(job.out.bytes, 0xEE)) << where;
  }
  for (const Bytes& output : call.outputs) {
    job.out.bytes = output.size();
    EXPECT_EQ(recorder.run(job), PQVP_OK) << where;
    EXPECT_EQ(hex(session.load(result_at, output.size())), hex(output)) << where;
    job = {.command = job.command | PQVP_NTT_SECOND_OUTPUT, .out = job.out};
  }
}

void expect_all_right(const Calls& calls, const RigConfig& config = {}, std::uint32_t k = 4) {
  expect_agreement(config, core(k), [&](Recorder& recorder) {
    for (const Call& call : calls) expect_right(recorder, call);
  });
}

/// The cycles of each call's first job, and the core's counts in it, at RTL.
std::vector<JobTotals> measure(const Calls& calls, std::uint32_t butterflies = 4) {
  std::vector<JobTotals> measured;
  Rigs rigs;
  rigs.add({}, Fidelity::rtl, core(butterflies), [&](const Session& session) {
    for (const Call& call : calls) {
      Recorder recorder{&session};
      const auto before = session.placed.module->totals().counts;
      expect_right(recorder, call);
      JobTotals& totals = measured.emplace_back();
      for (const JobCycles& job : recorder.cycles) totals.cycles += job;
      std::ranges::transform(recorder.counts, before, totals.counts.begin(), std::minus{});
    }
  });
  rigs.run();
  return measured;
}

/// Key generation, and the two operations that follow from it.
Calls exchange(const char* name, Random& random, std::size_t message_bytes = 33) {
  const bool signs = scheme_named(name).kind == &pqvp_signatures;
  const Call keygen(name, PQVP_KEYGEN, {random_bytes(random, signs ? 32 : 64)});
  const Bytes& pk = keygen.outputs[0];
  const Bytes& sk = keygen.outputs[1];
  if (!signs) {
    const Call encaps(name, PQVP_ENCAPS, {random_bytes(random, 32), pk});
    return {keygen, encaps, {name, PQVP_DECAPS, {sk, encaps.outputs[0]}}};
  }
  const Bytes message = random_bytes(random, message_bytes);
  const Call sign(name, PQVP_SIGN, {random_bytes(random, 32), sk, message});
  return {keygen, sign, {name, PQVP_VERIFY, {pk, message, sign.outputs[0]}}};
}

Call changed(const Call& call, std::size_t input, const std::function<void(Bytes&)>& change) {
  Fields inputs = call.inputs;
  change(inputs[input]);
  return {call.scheme->name, call.operation, inputs};
}

Calls every_scheme(Random& random) {
  Calls calls;
  for (const char* name : {"mlkem512", "mlkem768", "mlkem1024", "mldsa44", "mldsa65", "mldsa87"}) {
    for (const Call& call : exchange(name, random)) calls.push_back(call);
  }
  return calls;
}

TEST(Ntt, RunsEverySchemeAlikeAtEachFidelityBesideOtherTraffic) {
  Random random(1, "ntt");
  expect_all_right(every_scheme(random), {.core_hertz = 333'000'000, .traffic = {.load = 0.4}});
}

TEST(Ntt, TakesMuOrAMessageOfAnyLength) {
  Random random(2, "ntt");
  const Calls first = exchange("mldsa44", random, 0);
  const Bytes mu = random_bytes(random, 64);
  const Call sign("mldsa44", PQVP_SIGN_MU, {Bytes(32), first[0].outputs[1], mu});
  Calls calls{first[1], first[2], sign};
  calls.emplace_back("mldsa44", PQVP_VERIFY_MU, Fields{first[0].outputs[0], mu, sign.outputs[0]});
  // The first block of the hash has room for 72 bytes.
  for (const std::size_t bytes : {7, 71, 72, 73, 208, 2001}) {
    calls.push_back(exchange("mldsa44", random, bytes)[2]);
    EXPECT_EQ(calls.back().outputs, Fields{{1}});
  }
  expect_all_right(calls);
}

TEST(Ntt, RefusesMalformedKeysAndGoesOn) {
  Random random(3, "ntt");
  const Calls kem = exchange("mlkem512", random);
  const Calls dsa = exchange("mldsa44", random);
  const auto last_is_q = [](Bytes& key) { key[766] = (key[766] & 0xFU) | 0x10U, key[767] = 0xD0; };
  Calls calls{changed(kem[1], 1, last_is_q),
              changed(kem[2], 0, [](Bytes& dk) { dk[dk.size() - 33] ^= 0x80U; }),
              changed(dsa[1], 1, [](Bytes& sk) { sk[128] = 5; }),
              changed(dsa[1], 1, [](Bytes& sk) { sk[128 + (8 * 96) - 1] = 0xA0; })};
  for (const Call& call : calls) EXPECT_TRUE(call.outputs.empty());
  // FIPS 203 has no check of the secret vector, which it reduces.
  calls.push_back(changed(kem[2], 0, [](Bytes& dk) { dk[0] = dk[1] = dk[2] = 0xFF; }));
  EXPECT_FALSE(calls.back().outputs.empty());
  calls.push_back(kem[1]);
  expect_all_right(calls);
}

TEST(Ntt, RejectsEachKindOfMalformedSignature) {
  constexpr std::size_t omega = 80;
  constexpr std::size_t hints = 2420 - omega - 4;
  constexpr std::size_t ends = hints + omega;
  Random random(4, "ntt");
  const Call verify = exchange("mldsa44", random)[2];
  const std::uint8_t count = verify.inputs[2].back();
  ASSERT_LT(count, omega);
  const std::vector<std::function<void(Bytes&)>> faults{
      [](Bytes& s) { s[31] ^= 0x80U; }, [](Bytes& s) { s[32] = s[33] = 0, s[34] &= 0xFCU; },
      // These three mark the same coefficients as the signature does.
      [](Bytes& s) { std::swap(s[hints], s[hints + 1]); }, [](Bytes& s) { s[ends - 1] = 1; },
      [&](Bytes& s) { s[hints + count] = s[hints + count - 1], ++s.back(); },
      [](Bytes& s) { s[ends + 1] = s[ends] - 1; }, [](Bytes& s) { s.back() = omega + 1; },
      [](Bytes& s) { std::ranges::fill(s, 0xFF); }, [](Bytes& s) { std::ranges::fill(s, 0); }};
  Calls calls;
  for (const auto& fault : faults) {
    calls.push_back(changed(verify, 2, fault));
    EXPECT_EQ(calls.back().outputs, Fields{{0}});
  }
  calls.push_back(verify);
  expect_all_right(calls);
}

TEST(Ntt, RefusesCommandsLengthsAndASecondOutputThatItDoesNotHold) {
  Random random(5, "ntt");
  const Calls calls = exchange("mlkem512", random);
  expect_agreement({}, core(), [&](Recorder& recorder) {
    const pqvp_job keygen = place(*recorder.session, calls[0]);
    const auto second_of = [&](unsigned operation, std::uint32_t bytes) {
      const std::uint32_t command = pqvp_ntt_command(calls[0].scheme->id, operation);
      return recorder.run({command | PQVP_NTT_SECOND_OUTPUT, {}, {result_at, bytes}});
    };
    pqvp_job job = keygen;
    job.command = pqvp_ntt_command(scheme_named("saber").id, PQVP_KEYGEN);
    EXPECT_EQ(recorder.run(job), PQVP_ERROR_COMMAND);
    job = keygen;
    ++job.in[0].bytes;
    EXPECT_EQ(recorder.run(job), PQVP_ERROR_LENGTH);
    EXPECT_EQ(second_of(PQVP_KEYGEN, 1632), PQVP_ERROR_STATE);
    recorder.run(keygen);
    EXPECT_EQ(second_of(PQVP_ENCAPS, 32), PQVP_ERROR_STATE);
    recorder.run(keygen);
    EXPECT_EQ(recorder.zeroize(), PQVP_OK);
    EXPECT_EQ(second_of(PQVP_KEYGEN, 1632), PQVP_ERROR_STATE);
    recorder.run(keygen);
    EXPECT_EQ(second_of(PQVP_KEYGEN, 1632), PQVP_OK);
    EXPECT_EQ(second_of(PQVP_KEYGEN, 1632), PQVP_ERROR_STATE);
  });
}

TEST(Ntt, DecapsulationsCyclesDependOnNeitherTheSecretNorTheCiphertext) {
  Random random(6, "ntt");
  const Call valid = exchange("mlkem768", random)[2];
  Calls calls{valid};
  for (const std::size_t byte : {0, 1087}) {
    calls.push_back(changed(valid, 1, [&](Bytes& ct) { ct[byte] ^= 1U; }));
  }
  calls.push_back(changed(valid, 1, [&](Bytes& ct) { ct = random_bytes(random, ct.size()); }));
  const Bytes other = exchange("mlkem768", random)[0].outputs[1];
  calls.push_back(
      changed(valid, 0, [&](Bytes& dk) { std::copy_n(other.begin(), 1152, dk.begin()); }));
  std::set<Fields> secrets;
  for (const Call& call : calls) secrets.insert(call.outputs);
  EXPECT_EQ(secrets.size(), calls.size());
  const auto measured = measure(calls);
  for (const JobTotals& each : measured) EXPECT_EQ(each.cycles, measured[0].cycles);
}

// Xing and Li's three operations, and twice Adams Bridge's verification and round of signing.
TEST(Ntt, WithFourButterfliesItBeatsItsTargets) {
  Random random(7, "ntt");
  Calls calls = exchange("mlkem768", random);
  const Calls dsa = exchange("mldsa87", random);
  calls.push_back(dsa[2]);
  for (std::uint8_t attempt = 0; attempt < 3; ++attempt) {
    calls.push_back(changed(dsa[1], 0, [&](Bytes& rnd) { rnd[0] = attempt; }));
  }
  const auto measured = measure(calls);
  const auto compute = [&](std::size_t i) { return measured[i].cycles.of(Phase::compute).count(); };
  EXPECT_LE(compute(0) + compute(1) + compute(2), 24'290);
  EXPECT_LE(compute(3), 36'504);
  // No round is longer than one that succeeds.
  const auto once = std::find_if(measured.begin() + 4, measured.end(),
                                 [](auto& each) { return each.counts[ntt::retries] == 0; });
  ASSERT_NE(once, measured.end());
  EXPECT_LE(compute(once - measured.begin()), 69'856);
}

class Butterflies : public testing::TestWithParam<std::uint32_t> {
 protected:
  void SetUp() override {
    if (GetParam() != 4) PQVP_ONLY_IN_FULL_RUNS();
  }
};

TEST_P(Butterflies, ATransformTakesAtMost16CyclesMoreThanItsButterflies) {
  Random random(8, "ntt");
  const auto counts = measure({exchange("mlkem768", random)[1]}, GetParam())[0].counts;
  EXPECT_EQ(counts[ntt::transforms], 3 + 4);
  EXPECT_GE(counts[ntt::transform_cycles], 7 * 896 / GetParam());
  EXPECT_LE(counts[ntt::transform_cycles], 7 * ((896 / GetParam()) + 16));
}

TEST_P(Butterflies, ExhaustiveSeedsAgreeThroughANarrowBusAndSmallFifos) {
  PQVP_ONLY_IN_FULL_RUNS();
  Random random(GetParam(), "ntt seeds");
  Calls calls;
  for (int i = 0; i < 4; ++i) {
    for (const Call& call : every_scheme(random)) calls.push_back(call);
  }
  RigConfig config{.bus = {.width = 32}, .traffic = {.load = 0.3}};
  config.accelerator.shell.fifo = 32;
  expect_all_right(calls, config, GetParam());
}

INSTANTIATE_TEST_SUITE_P(Ntt, Butterflies, testing::Values(1, 2, 4, 8));

TEST(Ntt, ExhaustiveRoundsEndForAKeyThatAlwaysNeedsTooManyHints) {
  PQVP_ONLY_IN_FULL_RUNS();
  Random random(9, "ntt");
  const Call sign = changed(exchange("mldsa44", random)[1], 1, [&](Bytes& sk) {
    // Each coefficient of t0 becomes 4096 or -4095.
    bool ones = false;
    for (std::size_t bit = 0; bit < std::size_t{4} * 256 * 13; ++bit) {
      if (bit % 13 == 0) ones = random.between(0, 1) == 1;
      std::uint8_t& byte = sk[896 + (bit / 8)];
      byte = (byte & ~(1U << (bit % 8))) | (ones ? 1U << (bit % 8) : 0);
    }
  });
  ASSERT_TRUE(sign.outputs.empty());
  expect_all_right({sign});
}

}  // namespace
}  // namespace pqvp::test
