#pragma once

#include <fmt/format.h>

#include <cmath>

#include "models/kernel/input_error.hpp"
#include "models/kernel/random.hpp"
#include "models/peripherals/traffic.hpp"
#include "platforms/devices/device.hpp"

namespace pqvp {

/// Takes its scratch space from the top of `memory`; "" is the first memory.
inline Traffic& wire_traffic(Platform& platform, const std::string& name,
                             const Traffic::Config& config, int priority,
                             const std::string& memory) {
  const std::uint64_t scratch =
      config.load > 0 ? platform.take_scratch(name, memory, Traffic::scratch_bytes) : 0;
  const auto seed = Random(platform.simulation().seed, name).between(0, INT64_MAX - 1);
  const Interconnect& bus = platform.bus();
  auto& traffic =
      platform.make<Traffic>(name, config, bus.clock(), bus.config().bytes(), scratch, seed);
  platform.add_master(name, traffic.read_socket, traffic.write_socket,
                      {.priority = priority,
                       .outstanding = config.outstanding,
                       .trace = platform.trace_master(name),
                       .times = &traffic.times,
                       .device = name,
                       .is_aloof = true});  // the CPU is stopped at any access to the scratch space
  return traffic;
}

class TrafficDevice final : public Device {
 public:
  void declare(Parameters& p) override {
    config_.declare(p);
    declare_priority(p, priority_);
    p.text("device", "target", target_,
           "The memory whose last 4 KiB it reads and overwrites; by default the first.");
    p.text("clock", "clock", clock_, "Always the bus's.");
  }

  void check(const BusConfig& bus) override {
    if (clock_.empty()) clock_ = bus.clock;
    if (clock_ == bus.clock) return;
    throw InputError("clock", fmt::format("is {}, but traffic has no clock of its own; use the "
                                          "bus's, {}",
                                          clock_, bus.clock));
  }

  void build(Platform& platform) override {
    module_ = &wire_traffic(platform, name, config_, priority_, target_);
  }

  void report(Statistics& out, Cycles bus_cycles) const override {
    const auto ran_as = config_.fidelity == Fidelity::lt ? Fidelity::lt : Fidelity::at;
    out.push_back({"fidelity", name_of(ran_as), "", "What it ran as."});
    activity().traffic.report(out);
    out.push_back({"achieved_load", achieved(bus_cycles), "",
                   "Share of the cycles of both bus channels that it really took."});
  }

  void warn(std::vector<std::string>& warnings, Cycles bus_cycles) const override {
    // A Poisson count has a standard deviation of its square root; four of them are not chance.
    const double offered =
        config_.load * 2 * static_cast<double>(bus_cycles.count()) / config_.burst;
    const auto [read, written] = activity().traffic;
    if (static_cast<double>(read.bursts + written.bursts) >= offered - (4 * std::sqrt(offered))) {
      return;
    }
    warnings.push_back(
        fmt::format("{} reached a load of {:.3f}, not {}: the bus or the memory is saturated, or "
                    "{}.outstanding is too low for the memory's latency",
                    name, achieved(bus_cycles), config_.load, name));
  }

  [[nodiscard]] std::vector<Unused> unused() const override {
    if (config_.load == 0) return {{{}, "until " + name + ".load is above 0"}};
    if (config_.fidelity != Fidelity::lt) return {};
    return {{{"outstanding", "priority"}, "until " + name + ".fidelity is at"}};
  }

  [[nodiscard]] MasterActivity activity() const override {
    if (module_ == nullptr) return {};
    const bool loose = config_.fidelity == Fidelity::lt;
    return {.traffic = module_->traffic(),
            .loosely_timed = loose,
            .priority = priority_,
            .random = config_.load > 0,
            .times_known = !loose || config_.load == 0};
  }

 private:
  [[nodiscard]] double achieved(Cycles bus_cycles) const {
    const auto [read, written] = activity().traffic;
    return share(read.beats + written.beats, bus_cycles * 2);
  }

  Traffic::Config config_;
  int priority_ = 0;
  std::string target_;
  std::string clock_;
  const Traffic* module_ = nullptr;
};

}  // namespace pqvp
