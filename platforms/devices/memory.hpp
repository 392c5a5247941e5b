#pragma once

#include <fmt/format.h>

#include "models/kernel/input_error.hpp"
#include "models/memory/memory.hpp"
#include "platforms/devices/device.hpp"

namespace pqvp {

inline Memory& wire_memory(Platform& platform, const std::string& name, std::uint64_t base,
                           const Memory::Config& config) {
  Memory& memory = within(name, [&]() -> Memory& {
    return platform.make<Memory>(name, config, platform.bus().clock(),
                                 platform.bus().config().bytes());
  });
  if (platform.accelerators_take_turns) memory.let_loose_masters_take_turns();
  platform.add_memory({name, base, config.size}, memory);
  return memory;
}

class MemoryDevice final : public OnBusClock {
 public:
  void declare(Parameters& p) override {
    p.address("base", base_, "Address of its first byte.");
    config_.declare(p);
    declare_clock(p);
  }
  void check(const BusConfig& bus) override {
    OnBusClock::check(bus);
    config_.rows.check();
  }
  void prepare(Platform& platform) override {
    module_ = &wire_memory(platform, name, base_, config_);
  }

  void report(Statistics& out, Cycles /*bus_cycles*/) const override {
    out.push_back({"waited_for", module_ != nullptr && module_->was_timed(), "",
                   "Whether any master waited for its latency."});
    (module_ != nullptr ? module_->bank_counts() : BankCounts{}).report(out);
  }

  [[nodiscard]] bool times_are_exact() const override { return !module_->banks_were_split(); }

  void warn(std::vector<std::string>& warnings, Cycles /*bus_cycles*/) const override {
    if (times_are_exact()) return;
    warnings.push_back(fmt::format(
        "masters at LT do not see the rows of {} that the others open, nor the reverse: times "
        "and row counts are approximate; run them all at AT for exact ones",
        name));
  }

  [[nodiscard]] std::vector<Unused> unused() const override {
    std::vector<Unused> unused;
    if (config_.rows.banks == 0) {
      unused.push_back({{"row_size", "row_hit", "row_miss"}, "until " + name + ".banks is set"});
    }
    if (!module_->was_timed()) {
      unused.push_back({{"latency", "banks", "row_size", "row_hit", "row_miss"},
                        fmt::format("since no master waited for {}; put a job's buffers there, or "
                                    "give the CPU a shared port",
                                    name)});
    }
    return unused;
  }

 private:
  std::uint64_t base_ = 0x8000'0000;
  Memory::Config config_;
  const Memory* module_ = nullptr;
};

}  // namespace pqvp
