#pragma once

#include <fmt/format.h>

#include <map>

#include "models/kernel/random.hpp"
#include "tests/support/rig.hpp"

namespace pqvp::test {

inline std::string hex(std::span<const std::uint8_t> bytes) {
  return fmt::format("{:02x}", fmt::join(bytes, ""));
}

inline Bytes random_bytes(Random& random, std::size_t size) {
  Bytes bytes(size);
  for (auto& byte : bytes) byte = static_cast<std::uint8_t>(random.between(0, 255));
  return bytes;
}

/// Runs jobs, and keeps what must be the same at each fidelity.
struct Recorder {
  const Session* session = nullptr;
  std::vector<JobCycles> cycles;  ///< of the jobs that ended well
  std::array<LinkTraffic, stream_count> traffic;
  std::array<std::int64_t, max_core_counters> counts{};  ///< summed over those jobs

  pqvp_status run(const pqvp_job& job) { return note(pqvp_run(session->driver, &job)); }
  pqvp_status zeroize() { return note(pqvp_zeroize(session->driver)); }

 private:
  pqvp_status note(pqvp_status status) {
    if (status == PQVP_OK) cycles.push_back(session->cycles());
    for (std::size_t s = 0; s < stream_count; ++s) traffic[s] = session->placed.module->traffic(s);
    counts = session->placed.module->totals().counts;
    return status;
  }
};

/// Runs `program` at each fidelity. The models must match the RTL in cycles, counters and traffic,
/// except that LT does not see background traffic.
inline void expect_agreement(const RigConfig& config, const Rigs::CoreFactory& make_core,
                             const std::function<void(Recorder&)>& program) {
  std::map<Fidelity, Recorder> records;
  Rigs rigs;
  rigs.add_each_fidelity(config, make_core, [&](const Session& session) {
    Recorder& recorder = records[session.fidelity()];
    recorder.session = &session;
    program(recorder);
  });
  rigs.run();

  const Recorder& rtl = records[Fidelity::rtl];
  EXPECT_EQ(records[Fidelity::at].cycles, rtl.cycles);
  for (const Fidelity model : {Fidelity::lt, Fidelity::at}) {
    EXPECT_EQ(records[model].traffic, rtl.traffic) << name_of(model);
    EXPECT_EQ(records[model].counts, rtl.counts) << name_of(model);
  }
  if (config.traffic.load == 0) {
    EXPECT_EQ(records[Fidelity::lt].cycles, rtl.cycles);
  } else {
    EXPECT_NE(records[Fidelity::lt].cycles, rtl.cycles) << "the load is in nobody's way";
  }
}

}  // namespace pqvp::test
