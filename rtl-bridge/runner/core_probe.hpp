#pragma once

#include <array>

#include "models/accelerators/shell/step.hpp"
#include "rtl-bridge/plugin/instance.hpp"

namespace pqvp {

/// pqvp_core_pkg::step_t.
struct RtlStep {
  explicit RtlStep(std::uint64_t bits)
      : error(bits & 0xFU),
        last((bits >> 4U & 1U) != 0),
        phase(bits >> 5U & 3U),
        moves{(bits >> 8U & 1U) != 0, (bits >> 9U & 1U) != 0, (bits >> 10U & 1U) != 0,
              (bits >> 7U & 1U) != 0} {}

  std::size_t error;
  bool last;
  std::size_t phase;
  std::array<bool, stream_count> moves;
};

/// pqvp_core_pkg::job_t.
struct RtlJob {
  std::array<std::uint32_t, stream_count> lengths{};
  std::uint32_t command = 0;
  bool zeroize = false;
};

/// A core's control ports, in a shell that was built with PQVP_PROBE.
class CoreProbe {
 public:
  explicit CoreProbe(const RtlInstance& rtl)
      : clear_(rtl.pin("probe_clear_o")),
        start_(rtl.pin("probe_start_o")),
        job_(rtl.pin("probe_job_o")),
        step_(rtl.pin("probe_step_o")),
        advance_(rtl.pin("probe_advance_o")) {}

  [[nodiscard]] bool clears() const { return clear_.get() != 0; }
  [[nodiscard]] bool starts() const { return start_.get() != 0; }
  [[nodiscard]] bool advances() const { return advance_.get() != 0; }
  [[nodiscard]] RtlStep step() const { return RtlStep(step_.get()); }

  [[nodiscard]] RtlJob job() const {
    // From its low end: four lengths, the command, and the zeroize bit.
    constexpr std::size_t length_bytes = 3;
    std::array<std::uint8_t, (stream_count * length_bytes) + 5> bits{};
    job_.read(bits);
    const auto field = [&](std::size_t offset, std::size_t bytes) {
      std::uint32_t value = 0;
      for (std::size_t i = 0; i < bytes; ++i) value |= std::uint32_t{bits[offset + i]} << (8 * i);
      return value;
    };
    RtlJob job{.command = field(stream_count * length_bytes, 4), .zeroize = bits.back() != 0};
    for (std::size_t s = 0; s < stream_count; ++s) {
      job.lengths[s] = field(s * length_bytes, length_bytes);
    }
    return job;
  }

 private:
  Pin clear_, start_, job_, step_, advance_;
};

}  // namespace pqvp
