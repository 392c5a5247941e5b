// The six schemes against known answers: one held here for each, and the vector files if found.

#include <gmock/gmock.h>

#include <filesystem>
#include <fstream>
#include <memory>
#include <nlohmann/json.hpp>

#include "models/crypto/scloud/packing.h"
#include "models/crypto/scloud/scheme.h"
#include "tests/models/crypto/scloud/answers.hpp"

namespace pqvp::scloud_test {
namespace {

using nlohmann::json;

/// A scheme whose random bytes are given.
struct Kem {
  void keygen(const std::string& alpha, const std::string& z) {
    draws = {from_hex(alpha), from_hex(z)};
    EXPECT_EQ(kem.keygen(&kem, &with, pk.data(), sk.data()), PQVP_KEM_OK);
  }

  void encaps(const std::string& message) {
    draws = {from_hex(message)};
    EXPECT_EQ(kem.encaps(&kem, &with, ct.data(), ss.data(), pk.data()), PQVP_KEM_OK);
  }

  Bytes decaps(const Bytes& received) {
    Bytes secret(kem.ss_bytes);
    EXPECT_EQ(kem.decaps(&kem, &with, secret.data(), received.data(), sk.data()), PQVP_KEM_OK);
    return secret;
  }

  static void draw(void* context, std::uint8_t* out, std::size_t bytes) {
    auto& queue = static_cast<Kem*>(context)->draws;
    ASSERT_EQ(queue.at(0).size(), bytes);
    std::ranges::copy(queue[0], out);
    queue.erase(queue.begin());
  }

  const pqvp_kem& kem;
  const pqvp_scloud_level& level = *static_cast<const pqvp_scloud_level*>(kem.parameters);
  pqvp_backends with{.random = {this, draw}};
  std::vector<Bytes> draws;
  Bytes pk = Bytes(kem.pk_bytes), sk = Bytes(kem.sk_bytes);
  Bytes ct = Bytes(kem.ct_bytes), ss = Bytes(kem.ss_bytes);
};

Bytes decrypt(const pqvp_scloud_level& level, const Bytes& sk, const Bytes& ct) {
  Bytes message(level.message_bytes);
  pqvp_scloud_pke_decrypt(&level, message.data(), sk.data(), ct.data());
  return message;
}

void expect_answer(Kem& kem, const Answer& answer) {
  kem.keygen(answer.alpha, answer.z);
  kem.encaps(answer.message);
  EXPECT_EQ(answer_digest(kem.sk, kem.ct, kem.ss), from_hex(answer.digest));
}

class ScloudScheme : public testing::TestWithParam<std::size_t> {
 protected:
  Kem kem_{pqvp_scloud_kems[GetParam()]};
  const Answer& answer_ = answers[GetParam()];
};

TEST_P(ScloudScheme, GivesItsKnownAnswer) {
  EXPECT_STREQ(kem_.kem.name, answer_.name);
  expect_answer(kem_, answer_);
  EXPECT_EQ(kem_.decaps(kem_.ct), kem_.ss);
}

/// Stands in for the Keccak engine.
struct Engine {
  pqvp_hash_backend backend() { return {this, hash, squeeze}; }

  static void hash(void* context, pqvp_hash_function function, std::uint8_t* out,
                   std::size_t out_bytes, const std::uint8_t* in, std::size_t in_bytes) {
    Engine& engine = *static_cast<Engine*>(context);
    ++engine.hashes;
    engine.given = 0;
    pqvp_sponge_begin(&engine.sponge, function);
    pqvp_sponge_absorb(&engine.sponge, in, in_bytes);
    pqvp_sponge_finish(&engine.sponge);
    squeeze(context, out, out_bytes);
  }

  static void squeeze(void* context, std::uint8_t* out, std::size_t bytes) {
    Engine& engine = *static_cast<Engine*>(context);
    EXPECT_EQ(engine.given % pqvp_hash_rate(engine.sponge.function), 0);
    engine.given += bytes;
    pqvp_sponge_squeeze(&engine.sponge, out, bytes);
  }

  pqvp_sponge sponge{};
  std::size_t hashes = 0, given = 0;
};

TEST(Scloud, AllHashingGoesThroughABackend) {
  // Key generation has F and H; encapsulation has H, G, F and K. The samplers add to those six.
  Engine engine;
  Kem reference{pqvp_scloud_kems[3]};
  reference.with.hash = engine.backend();
  expect_answer(reference, answers[3]);
  EXPECT_EQ(engine.hashes, 6 + 4);

  engine = {};
  Kem hardware{pqvp_scloud_kems[0]};
  hardware.with.hash = engine.backend();
  expect_answer(hardware, answers[0]);
  EXPECT_EQ(engine.hashes, 6 + 2 * 75 * 75 + 75 + 76 + 886 + 886);  // A twice, noise, S, S'
}

TEST(Scloud, TheCoresOperationsAreThoseOfTheScheme) {
  Kem kem{pqvp_scloud_kems[0]};
  expect_answer(kem, answers[0]);
  const Bytes alpha = from_hex(answers[0].alpha);
  const Bytes message = from_hex(answers[0].message);
  Kem core{kem.kem};
  pqvp_scloud_steps steps{};
  pqvp_scloud_keygen(&kem.level, core.pk.data(), core.sk.data(), alpha.data(),
                     from_hex(answers[0].z).data(), &steps);
  EXPECT_THAT(steps, testing::FieldsAre(886, 892));
  pqvp_scloud_encaps(&kem.level, core.ct.data(), core.ss.data(), core.pk.data(), message.data(),
                     &steps);
  EXPECT_THAT(steps, testing::FieldsAre(886, 886));
  EXPECT_EQ(std::tie(core.pk, core.sk, core.ct, core.ss), std::tie(kem.pk, kem.sk, kem.ct, kem.ss));
  Bytes ss(kem.ss.size());
  steps = {};
  pqvp_scloud_decaps(&kem.level, ss.data(), kem.sk.data(), kem.ct.data(), &steps);
  EXPECT_EQ(ss, kem.ss);
  EXPECT_THAT(steps, testing::FieldsAre(886, 886));

  Bytes pke_sk(kem.level.pke_sk_bytes);
  pqvp_scloud_pke_keygen(&kem.level, core.pk.data(), pke_sk.data(), alpha.data(), nullptr);
  EXPECT_EQ(core.pk, kem.pk);
  pqvp_scloud_pke_encrypt(&kem.level, core.ct.data(), core.pk.data(), message.data(), alpha.data(),
                          nullptr);
  EXPECT_NE(core.ct, kem.ct);
  EXPECT_EQ(decrypt(kem.level, pke_sk, core.ct), message);
}

TEST(Scloud, AChangedFillerBitIsRejectedWithASecretThatDependsOnZ) {
  Kem kem{pqvp_scloud_kems[2]};
  expect_answer(kem, answers[2]);
  kem.ct.back() ^= 0x80;
  EXPECT_EQ(decrypt(kem.level, kem.sk, kem.ct), from_hex(answers[2].message));
  const Bytes rejected = kem.decaps(kem.ct);
  EXPECT_NE(rejected, kem.ss);
  kem.sk.back() ^= 1;
  EXPECT_NE(kem.decaps(kem.ct), rejected);
}

TEST(Scloud, MinusZeroInASecretKeyIsZero) {
  Kem kem{pqvp_scloud_kems[0]};
  expect_answer(kem, answers[0]);
  for (std::size_t i = 0; i < kem.level.pke_sk_bytes; ++i) kem.sk[i] |= (~kem.sk[i] & 0x55) << 1;
  EXPECT_EQ(kem.decaps(kem.ct), kem.ss);
}

/// Null if the file is not there.
json vector_file(const std::string& name) {
  const char* const shared = std::getenv("PQVP_SHARED");
  const std::filesystem::path folder = shared != nullptr ? shared : PQVP_TESTS_DIR "/../../shared";
  std::ifstream file(folder / "vectors/scloud" / (name + ".json"));
  return file ? json::parse(file) : json();
}

/// Without optimisation an operation takes seconds, so such a build runs one case unless told.
json cases_of(const json& file) {
#ifndef __OPTIMIZE__
  if (std::getenv("PQVP_FULL_TESTS") == nullptr) return json::array({file.at("cases").at(0)});
#endif
  return file.at("cases");
}

Bytes bytes_at(const json& object, const std::string& key) { return from_hex(object.at(key)); }

/// SHA3-256 of the entries at 12 bits each.
template <typename Entry>
Bytes digest_of(std::size_t rows, std::size_t columns, Entry entry) {
  Bytes bytes;
  for (std::size_t k = 0; k < rows * columns; k += 2) {
    const unsigned pair = (entry(k / columns, k % columns) & 4095U) |
                          (entry((k + 1) / columns, (k + 1) % columns) & 4095U) << 12;
    for (const unsigned shift : {0, 8, 16}) bytes.push_back(pair >> shift & 255);
  }
  return sha3(bytes);
}

void expect_trace(const pqvp_scloud_scheme& scheme, const Kem& kem, const json& trace) {
  const pqvp_scloud_level& level = kem.level;
  const auto expect = [&](const char* key, const pqvp_scloud_matrix& m) {
    EXPECT_EQ(
        digest_of(m.rows, m.columns, [&](auto r, auto c) { return *pqvp_scloud_at(&m, r, c); }),
        bytes_at(trace, key))
        << key;
  };
  const auto s = std::make_unique<pqvp_scloud_secret>(level.nbar, level.n);
  scheme.profile->secret(&scheme, s.get(), PQVP_SCLOUD_TAG_S, bytes_at(trace, "r1").data());
  EXPECT_EQ(digest_of(level.n, level.nbar, [&](auto r, auto c) { return s->vectors[c][r]; }),
            bytes_at(trace, "S_sha3"));
  *s = {level.mbar, level.m};
  scheme.profile->secret(&scheme, s.get(), PQVP_SCLOUD_TAG_S_PRIME, bytes_at(trace, "r1p").data());
  EXPECT_EQ(digest_of(level.mbar, level.m, [&](auto r, auto c) { return s->vectors[r][c]; }),
            bytes_at(trace, "Sp_sha3"));

  std::vector<pqvp_scloud_block> blocks(PQVP_SCLOUD_MAX_BLOCKS);
  const pqvp_scloud_matrix e = pqvp_scloud_matrix_in(blocks.data(), level.m, level.nbar);
  scheme.profile->noise(&scheme, &e, PQVP_SCLOUD_TAG_E, bytes_at(trace, "r2").data());
  expect("E_sha3", e);
  const pqvp_scloud_matrix c = pqvp_scloud_unpack_ciphertext(&level, blocks.data(), kem.ct.data());
  expect("c1_sha3", pqvp_scloud_columns(&c, 0, level.n));
  expect("c2_sha3", pqvp_scloud_columns(&c, level.n, level.nbar));
  scheme.profile->noise(&scheme, &c, PQVP_SCLOUD_TAG_E1_E2, bytes_at(trace, "r2p").data());
  expect("E1_sha3", pqvp_scloud_columns(&c, 0, level.n));
  expect("E2_sha3", pqvp_scloud_columns(&c, level.n, level.nbar));
}

void expect_steps(Kem& kem, const json& vector) {
  const json& expected = vector.at("steps");
  pqvp_scloud_steps steps{};
  pqvp_scloud_pke_keygen(&kem.level, kem.pk.data(), kem.sk.data(), bytes_at(vector, "alpha").data(),
                         &steps);
  EXPECT_THAT(steps, testing::FieldsAre(expected.at("S_used").get<unsigned>(),
                                        expected.at("S_all12").get<unsigned>()));
  pqvp_scloud_encaps(&kem.level, kem.ct.data(), kem.ss.data(), kem.pk.data(),
                     bytes_at(vector, "msg").data(), &steps);
  EXPECT_THAT(steps, testing::FieldsAre(expected.at("Sp_used").get<unsigned>(),
                                        expected.at("Sp_all12").get<unsigned>()));
}

void expect_rejection(Kem& kem, const json& change) {
  Bytes ct = kem.ct;
  const json& offset = change.at("offset");
  for (std::uint8_t& byte : offset.is_string() ? std::span(ct) : std::span(&ct.at(offset), 1)) {
    byte ^= change.at("xor").get<std::uint8_t>();
  }
  EXPECT_EQ(decrypt(kem.level, kem.sk, ct), bytes_at(change, "msg_dec"));
  EXPECT_EQ(kem.decaps(ct), bytes_at(change, "ss"));
}

TEST_P(ScloudScheme, PassesItsVectorFile) {
  const bool hardware = GetParam() < 3;
  const json file = vector_file((hardware ? "kem_hardware_" : "kem_reference_") +
                                std::to_string(8 * kem_.ss.size()));
  if (file.is_null()) GTEST_SKIP() << "no vector files";
  const pqvp_scloud_scheme scheme = pqvp_scloud_scheme_of(
      &kem_.level, hardware ? &pqvp_scloud_hardware : &pqvp_scloud_reference, nullptr, nullptr);
  for (const json& vector : cases_of(file)) {
    SCOPED_TRACE(vector.at("alpha").dump());
    kem_.keygen(vector.at("alpha"), vector.at("z"));
    kem_.encaps(vector.at("msg"));
    EXPECT_EQ(sha3(kem_.pk), bytes_at(vector, "pk_sha3"));
    EXPECT_EQ(sha3(kem_.sk), bytes_at(vector, "sk_sha3"));
    EXPECT_EQ(sha3(kem_.ct), bytes_at(vector, "ct_sha3"));
    EXPECT_EQ(kem_.ss, bytes_at(vector, "ss"));
    EXPECT_EQ(kem_.decaps(kem_.ct), kem_.ss);
    for (const json& change : vector.value("reject", json::array())) expect_rejection(kem_, change);
    if (vector.contains("trace")) expect_trace(scheme, kem_, vector.at("trace"));
    if (hardware) expect_steps(kem_, vector);
  }
}

INSTANTIATE_TEST_SUITE_P(, ScloudScheme, testing::Range<std::size_t>(0, 6), [](const auto& index) {
  std::string name = answers[index.param].name;
  std::ranges::replace(name, '-', '_');
  return name;
});

TEST(Scloud, MakesThePublishedKeys) {
  const json file = vector_file("keygen_published");
  if (file.is_null()) GTEST_SKIP() << "no vector files";
  for (const json& vector : cases_of(file)) {
    Kem kem{pqvp_scloud_kems[vector.at("level").get<int>() / 64 + 1]};
    kem.keygen(vector.at("alpha"), vector.at("z"));
    EXPECT_EQ(sha3(kem.pk), bytes_at(vector, "pk_sha3"));
    EXPECT_EQ(sha3(kem.sk), bytes_at(vector, "sk_sha3"));
  }
}

Entries entries_at(const json& object, const std::string& key) {
  const std::string text = object.at(key);
  Entries entries;
  for (std::size_t i = 0; i < text.size(); i += 3) {
    entries.push_back(static_cast<std::uint16_t>(std::stoi(text.substr(i, 3), nullptr, 16)));
  }
  return entries;
}

TEST(ScloudCodec, PassesItsVectorFiles) {
  for (const pqvp_scloud_level& level : pqvp_scloud_levels) {
    const json file = vector_file("codec_" + std::to_string(8 * level.message_bytes));
    if (file.is_null()) GTEST_SKIP() << "no vector files";
    for (const json& vector : file.at("encode")) {
      EXPECT_EQ(encode(level, bytes_at(vector, "msg")), entries_at(vector, "M"));
    }
    for (const json& vector : file.at("decode")) {
      EXPECT_EQ(decode(level, entries_at(vector, "D")), bytes_at(vector, "msg"))
          << vector.at("kind");
    }
    const json& all = file.at("compress_all").at(0);
    EXPECT_EQ(digest_of(1, 4096, [&](auto, auto x) { return pqvp_scloud_round(x, level.c1_bits); }),
              bytes_at(all, "round_q1_sha3"));
    EXPECT_EQ(digest_of(1, 4096,
                        [&](auto, auto x) { return pqvp_scloud_round_to_odd(x, level.c2_bits); }),
              bytes_at(all, "roundodd_q2_sha3"));
  }
}

}  // namespace
}  // namespace pqvp::scloud_test
