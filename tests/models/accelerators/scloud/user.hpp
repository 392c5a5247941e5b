#pragma once

#include <fmt/core.h>

#include "models/accelerators/scloud/scloud.hpp"
#include "platforms/firmware/drivers/pqvp_scloud.h"
#include "tests/support/rig.hpp"

namespace pqvp::test {

using ScloudLevel = pqvp_scloud_level;

inline Rigs::CoreFactory scloud_core(std::uint32_t multipliers = 1) {
  return [multipliers] { return std::make_unique<Scloud>(Scloud::Config{multipliers}); };
}

inline Bytes operator+(Bytes first, const Bytes& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

inline Bytes part(const Bytes& bytes, std::size_t offset, std::size_t size) {
  const auto wanted = std::span(bytes).subspan(offset, size);
  return {wanted.begin(), wanted.end()};
}

struct ScloudInputs {
  Bytes key, ciphertext, seed;
};

/// The Scloud+ core behind its driver, at one level.
class ScloudUser {
 public:
  ScloudUser(const Session& session, const ScloudLevel& level) : session_(session), level_(level) {}

  /// Stores the inputs, and fills the result's buffer with `untouched`.
  [[nodiscard]] pqvp_job place(pqvp_scloud_operation operation, const ScloudInputs& in) const {
    const pqvp_job job = pqvp_scloud_job(&level_, operation, at);
    const std::array inputs{&in.key, &in.ciphertext, &in.seed};
    for (std::size_t s = 0; s < inputs.size(); ++s) {
      EXPECT_EQ(inputs[s]->size(), job.in[s].bytes);
      if (!inputs[s]->empty()) session_.store(job.in[s].address, *inputs[s]);
    }
    session_.store(at.result, Bytes(job.out.bytes + 1, untouched));
    return job;
  }

  [[nodiscard]] Bytes run(pqvp_scloud_operation operation, const ScloudInputs& in) const {
    const pqvp_job job = place(operation, in);
    EXPECT_EQ(pqvp_run(session_.driver, &job), PQVP_OK) << where(operation);
    EXPECT_EQ(session_.load(at.result + job.out.bytes, 1)[0], untouched) << where(operation);
    return session_.load(at.result, job.out.bytes);
  }

  [[nodiscard]] std::string where(pqvp_scloud_operation operation) const {
    return fmt::format("operation {} at level {}, {}", static_cast<int>(operation),
                       8 * level_.message_bytes, session_.at());
  }

  static constexpr std::uint8_t untouched = 0xEE;

 private:
  // None is aligned, and the seed crosses a 4 KiB boundary.
  static constexpr pqvp_scloud_operands at{ram_base + 1, ram_base + 0x8006, ram_base + 0xFFF5,
                                           ram_base + 0x1'8003};

  const Session& session_;
  const ScloudLevel& level_;
};

/// For tests whose parameter is an index into pqvp_scloud_levels.
class ScloudLevelTest : public testing::TestWithParam<std::size_t> {
 public:
  static std::string name(const testing::TestParamInfo<std::size_t>& test) {
    return std::to_string(8 * pqvp_scloud_levels[test.param].message_bytes);
  }

 protected:
  static const ScloudLevel& level() { return pqvp_scloud_levels[GetParam()]; }
};

}  // namespace pqvp::test
