#include <array>
#include <bit>
#include <cmath>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <map>
#include <sstream>

#include "tests/models/crypto/kem/scheme.hpp"

namespace pqvp::kem_test {
namespace {

struct Answer {
  std::string name;
  /// As in the x-net paper, but with each pass of NTRU's large x large product counted.
  std::size_t encaps_products, decaps_products;
  /// How the secret begins when bit 0 of count 0's ciphertext is flipped.
  std::string rejection;
  /// SHA-256 of the six lines of count 0.
  std::string digest;
};

const std::vector<Answer> answers = {
    {"lightsaber", 6, 8, "502921E2F4923CCE",
     "DC2233AE221CFABBB1DB5AB1A76C93967D37DE9F87A8092561F95AB28EFF6061"},
    {"saber", 12, 15, "3158EAA761FD6C5E",
     "C9E2C16F41F162C607A1D5704107159E5E12713B9BB8C356B1D68B216E79096E"},
    {"firesaber", 20, 24, "40DEA298BE748D65",
     "937D9B2E139112E13D4093A6AFE715DEFF476E4D578208B9E8E1809DE43835CD"},
    {"kyber512", 6, 8, "7DA38D48014AEE0C",
     "BB0481D3325D828817900B709D23917CEFBC10026FC857F098979451F67BB0CA"},
    {"kyber768", 12, 15, "C25FF0D9BC75B805",
     "89E82A5BF2D4DDB2C6444E10409E6D9CA65DAFBCA67D1A0DB2C9B54920A29172"},
    {"kyber1024", 20, 24, "C6A3EC1EBC89B181",
     "5AFCF2A568AD32D49B55105B032AF1850F03F3888FF9E2A72F4059C58E968F60"},
    {"mlkem512", 6, 8, "", "C70041A761E01CD6426FA60E9FD6A4412C2BE817386C8D0F3334898082512782"},
    {"mlkem768", 12, 15, "", "5352539586B6C3DF58BE6158A6250AEFF402BD73060B0A3DE68850AC074C17C3"},
    {"mlkem1024", 20, 24, "", "F580D851E5FB27E6876E5E203FA18BE4CDBFD49E05D48FEC3D3992C8F43A13E6"},
    {"ntruhps2048509", 1, 2 + 7, "4ACFF636F3F65AC3",
     "FC314366FBE795E2DB6D29ABB9F5B2FF43F0F608D0BD66161F9450364F0D271B"},
    {"ntruhps2048677", 1, 2 + 7, "FFB2775976F86FE5",
     "33E2CAD6C2A2F17991517050D7A1B745908C84B8283A4E0F07DBE6F62D166507"},
    {"ntruhps4096821", 1, 2 + 8, "F75AAACF87C2B079",
     "1A8382AE0C801A43CF461C98D22743F5B2D8A1FFED1B1DF0DD767DE2C2874597"},
    {"ntruhrss701", 1, 2 + 9, "161E22910586297C",
     "501E000C3EB374FFBFB81B0F16673A6282116465936608D7D164B05635E769E8"},
    {"sntrup653", 1, 3, "115F751870F81632",
     "91DAE8987131825001061F9D194BBFDE53B3D17F3962F6992A3EC5FA3CF141D7"},
    {"sntrup761", 1, 3, "27E6EDC50487ECC7",
     "2EBA10673B9077530BA9C063D22F2534E415A6DA42985C333C6BAEE133CC0FF1"},
    {"sntrup857", 1, 3, "280694A2C32493DC",
     "EB63DFBD70483C57C558F00DB8211A723255C0C86E395AB4CE88148A623B2D27"},
    {"sntrup953", 1, 3, "A5EDD6C0685750DC",
     "3BD03D074960BFB2FFD525419AFA6C230801FFB0B1E2680094EFB4D5A7D43F2C"},
    {"sntrup1013", 1, 3, "37B5C4FCACBBFA49",
     "F1304C75AB8857EA18A91BA17590960D9C053390094059F2BCA19370896F0688"},
    {"sntrup1277", 1, 3, "EC17FDDCB7E30273",
     "12D98F148872DF2C65BEE121DCFFAAC156A96891239FDAA3B59B494C4BB04B15"},
    {"ntrulpr653", 2, 3, "48110340E986691C",
     "6F8BE58BB5D9785A0693FA8D34F5D89193757E1244E26F6182372C3E6DE84FB2"},
    {"ntrulpr761", 2, 3, "86B4CA34E7DBDB07",
     "212F68484864E927C674A656EA44EA0F47C048D0DD3518B102C98A9EACD16A72"},
    {"ntrulpr857", 2, 3, "F540CB8D0337165F",
     "CC8C8B8F3E31C07CCE27C0E54C636884426593BF0F71C6E9215BDE2ED3F516EF"},
    {"ntrulpr953", 2, 3, "286B9D1B1A856218",
     "24032610B4B308ABFEDBFDD39216A030754F30709D69B2785FA11D3821EEB6DE"},
    {"ntrulpr1013", 2, 3, "3BB27A9B2389A724",
     "98FEA0D37C5C189AD5DAF978D18AF2327E8852947CA43461FEAB30268EB36132"},
    {"ntrulpr1277", 2, 3, "766E19E4E0165A63",
     "D8B95D87A203196B52223038FFF2001A9450BE7DBEB607E77655C77BF34E688C"},
};

/// The digests are published as SHA-256, which no scheme needs.
Bytes sha256(const std::string& text) {
  std::vector<int> primes;
  for (int p = 2; primes.size() < 64; ++p) {
    if (std::ranges::none_of(primes, [&](int d) { return p % d == 0; })) primes.push_back(p);
  }
  const auto fraction = [](double x) {
    return static_cast<std::uint32_t>(std::ldexp(x - std::floor(x), 32));
  };
  std::array<std::uint32_t, 8> state{};
  for (std::size_t i = 0; i < 8; ++i) state[i] = fraction(std::sqrt(primes[i]));

  Bytes padded(text.begin(), text.end());
  padded.push_back(0x80);
  while (padded.size() % 64 != 56) padded.push_back(0);
  for (int shift = 56; shift >= 0; shift -= 8)
    padded.push_back(std::uint64_t{text.size()} * 8 >> shift);

  using std::rotr;
  for (std::size_t block = 0; block < padded.size(); block += 64) {
    std::array<std::uint32_t, 64> w{};
    for (std::size_t i = 0; i < 64; ++i) w[i / 4] = w[i / 4] << 8 | padded[block + i];
    for (std::size_t t = 16; t < 64; ++t) {
      w[t] = w[t - 16] + (rotr(w[t - 15], 7) ^ rotr(w[t - 15], 18) ^ w[t - 15] >> 3) + w[t - 7] +
             (rotr(w[t - 2], 17) ^ rotr(w[t - 2], 19) ^ w[t - 2] >> 10);
    }
    auto v = state;
    for (std::size_t t = 0; t < 64; ++t) {
      const auto [a, b, c, d, e, f, g, h] = v;
      const auto first = h + (rotr(e, 6) ^ rotr(e, 11) ^ rotr(e, 25)) + ((e & f) ^ (~e & g)) +
                         fraction(std::cbrt(primes[t])) + w[t];
      const auto second = (rotr(a, 2) ^ rotr(a, 13) ^ rotr(a, 22)) + ((a & b) ^ (a & c) ^ (b & c));
      v = {first + second, a, b, c, d + first, e, f, g};
    }
    for (std::size_t i = 0; i < 8; ++i) state[i] += v[i];
  }
  Bytes digest;
  for (std::size_t i = 0; i < 32; ++i) digest.push_back(state[i / 4] >> (24 - 8 * (i % 4)));
  return digest;
}

std::filesystem::path vector_folder() {
  const char* const shared = std::getenv("PQVP_SHARED");
  return std::filesystem::path(shared != nullptr ? shared : PQVP_TESTS_DIR "/../../shared") /
         "vectors/kem";
}

using Record = std::map<std::string, Bytes>;

std::vector<Record> read_records(const std::string& name) {
  std::ifstream file(vector_folder() / (name + ".rsp"));
  std::vector<Record> records;
  for (std::string line; std::getline(file, line);) {
    std::string key;
    std::string equals;
    std::string value;
    if (!(std::istringstream(line) >> key >> equals >> value) || equals != "=") continue;
    if (key == "count") {
      records.emplace_back();
    } else {
      records.back()[key] = from_hex(value);
    }
  }
  return records;
}

class KnownAnswers : public testing::TestWithParam<std::tuple<Answer, Route>> {
 protected:
  void check_seeded(const Record& record) const {
    Scheme scheme(answer.name, route, record.at("seed"));
    scheme.exchange();
    EXPECT_EQ(scheme.pk, record.at("pk"));
    EXPECT_EQ(scheme.sk, record.at("sk"));
    EXPECT_EQ(scheme.ct, record.at("ct"));
    EXPECT_EQ(scheme.ss, record.at("ss"));
    EXPECT_EQ(scheme.decaps(), record.at("ss"));
  }

  void check_mlkem(const Record& record) const {
    Scheme scheme(answer.name, route);
    if (record.contains("d")) {
      scheme.give(joined(record.at("d"), record.at("z")));
      EXPECT_EQ(scheme.keygen(), PQVP_KEM_OK);
      EXPECT_EQ(scheme.pk, record.at("ek"));
      EXPECT_EQ(scheme.sk, record.at("dk"));
      return;
    }
    if (record.contains("m")) {
      scheme.give(record.at("m"));
      scheme.pk = record.at("ek");
      EXPECT_EQ(scheme.encaps(), PQVP_KEM_OK);
      EXPECT_EQ(scheme.ct, record.at("c"));
      EXPECT_EQ(scheme.ss, record.at("k"));
    }
    scheme.sk = record.at("dk");
    scheme.ct = record.at("c");
    EXPECT_EQ(scheme.decaps(), record.at("k"));
  }

  void check_rejections(const std::vector<Record>& records) const {
    std::ifstream file(vector_folder() / "rejection.txt");
    int checked = 0;
    for (std::string line; std::getline(file, line);) {
      std::string name;
      std::string secret;
      std::size_t count = 0;
      std::size_t offset = 0;
      unsigned mask = 0;
      std::istringstream(line) >> name >> count >> offset >> std::hex >> mask >> secret;
      if (name != answer.name) continue;
      Scheme scheme(name, route);
      scheme.sk = records.at(count).at("sk");
      scheme.ct = records.at(count).at("ct");
      scheme.ct.at(offset) ^= mask;
      EXPECT_EQ(to_hex(scheme.decaps()), secret) << line;
      ++checked;
    }
    EXPECT_GT(checked, 0);
  }

  const Answer answer = std::get<0>(GetParam());
  const Route route = std::get<1>(GetParam());
  const bool is_mlkem = answer.name.starts_with("mlkem");
};

TEST_P(KnownAnswers, CountZeroHasItsDigestProductsAndRejection) {
  const std::size_t offloaded = route == Route::back_ends ? 1 : 0;
  Scheme scheme(answer.name, route);
  scheme.exchange();
  EXPECT_EQ(scheme.products, offloaded * answer.encaps_products);
  const std::string record = "count = 0\nseed = " + to_hex(first_seed()) +
                             "\npk = " + to_hex(scheme.pk) + "\nsk = " + to_hex(scheme.sk) +
                             "\nct = " + to_hex(scheme.ct) + "\nss = " + to_hex(scheme.ss) + "\n";
  EXPECT_EQ(to_hex(sha256(record)), answer.digest);

  EXPECT_EQ(scheme.decaps(), scheme.ss);
  EXPECT_EQ(scheme.products, offloaded * answer.decaps_products);

  scheme.ct[0] ^= 1;
  const Bytes z(scheme.sk.end() - 32, scheme.sk.end());
  const auto expected =
      is_mlkem ? to_hex(hash(PQVP_SHAKE256, 8, joined(z, scheme.ct))) : answer.rejection;
  EXPECT_EQ(to_hex(scheme.decaps()).substr(0, 16), expected);
  EXPECT_EQ(scheme.products, offloaded * answer.decaps_products);
}

TEST_P(KnownAnswers, EveryRecordOfTheFilesPasses) {
  if (!exists(vector_folder())) GTEST_SKIP() << "there is no " << vector_folder();
  const auto records = read_records(answer.name);
  ASSERT_FALSE(records.empty());
  for (const auto& record : records) is_mlkem ? check_mlkem(record) : check_seeded(record);
  if (!is_mlkem) check_rejections(records);
}

INSTANTIATE_TEST_SUITE_P(Schemes, KnownAnswers,
                         testing::Combine(testing::ValuesIn(answers),
                                          testing::Values(Route::software, Route::back_ends)),
                         [](const auto& test) {
                           return std::get<0>(test.param).name +
                                  (std::get<1>(test.param) == Route::software ? "_in_software"
                                                                              : "_on_back_ends");
                         });

}  // namespace
}  // namespace pqvp::kem_test
