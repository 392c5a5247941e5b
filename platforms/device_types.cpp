#include <fmt/format.h>

#include <cmath>

#include "models/accelerators/copma/copma.hpp"
#include "models/accelerators/coprocessor/coprocessor.hpp"
#include "models/accelerators/keccak/keccak.hpp"
#include "models/accelerators/lfsr/lfsr.hpp"
#include "models/accelerators/scloud/scloud.hpp"
#include "models/accelerators/small/small.hpp"
#include "models/accelerators/xnet/xnet.hpp"
#include "models/cpu/cpu.hpp"
#include "models/kernel/input_error.hpp"
#include "platforms/accelerator_device.hpp"
#include "platforms/cpu_device.hpp"
#include "platforms/rtl_device.hpp"

namespace pqvp {
namespace {

/// A device that has no crossing of its own.
class OnBusClock : public Device {
 public:
  void check(const BusConfig& bus) override {
    if (clock_.empty()) clock_ = bus.clock;
    if (clock_ == bus.clock) return;
    throw InputError(
        "clock", fmt::format("is {}, but only accelerators and the CPU can have a clock of their "
                             "own; use the bus's, {}",
                             clock_, bus.clock));
  }

 protected:
  void declare_clock(Parameters& p) { p.text("clock", "clock", clock_, "Always the bus's."); }

 private:
  std::string clock_;
};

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
  void build(const std::string& name, Platform& platform) override {
    name_ = name;
    module_ = &platform.add_memory(name, base_, config_);
  }

  void report(Statistics& out, Cycles /*bus_cycles*/) const override {
    out.push_back({"waited_for", module_ != nullptr && module_->was_timed(), "",
                   "Whether any master waited for its latency."});
    counts().report(out);
  }

  void warn(std::vector<std::string>& warnings, Cycles /*bus_cycles*/) const override {
    if (module_ != nullptr && module_->banks_were_split()) {
      warnings.push_back(fmt::format(
          "masters at LT do not see the rows of {} that the others open, nor the reverse: times "
          "and row counts are approximate; run them all at AT for exact ones",
          name_));
    }
  }

  [[nodiscard]] std::vector<Unused> unused() const override {
    std::vector<Unused> unused;
    if (config_.rows.banks == 0) {
      unused.push_back({{"row_size", "row_hit", "row_miss"}, "until " + name_ + ".banks is set"});
    }
    if (!module_->was_timed()) {
      unused.push_back({{"latency", "banks", "row_size", "row_hit", "row_miss"},
                        fmt::format("since no master waited for {}; put a job's buffers there, or "
                                    "give the CPU a shared port",
                                    name_)});
    }
    return unused;
  }

 private:
  [[nodiscard]] BankCounts counts() const {
    return module_ != nullptr ? module_->bank_counts() : BankCounts{};
  }

  std::uint64_t base_ = 0x8000'0000;
  Memory::Config config_;
  std::string name_;
  const Memory* module_ = nullptr;
};

class TrafficDevice final : public OnBusClock {
 public:
  void declare(Parameters& p) override {
    config_.declare(p);
    declare_priority(p, priority_);
    p.text("device", "target", target_,
           "The memory whose last 4 KiB it reads and overwrites; by default the first.");
    declare_clock(p);
  }

  void build(const std::string& name, Platform& platform) override {
    name_ = name;
    module_ = &platform.add_traffic(name, config_, priority_, target_);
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
        fmt::format("{} reached a load of {:.3f}, not {}: the bus is saturated, or "
                    "{}.outstanding is too low for the memory's latency",
                    name_, achieved(bus_cycles), config_.load, name_));
  }

  [[nodiscard]] std::vector<Unused> unused() const override {
    if (config_.load == 0) return {{{}, "until " + name_ + ".load is above 0"}};
    if (config_.fidelity != Fidelity::lt) return {};
    return {{{"outstanding", "priority"}, "until " + name_ + ".fidelity is at"}};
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
  std::string name_;
  const Traffic* module_ = nullptr;
};

template <typename Design>
DeviceType accelerator(const std::string& name) {
  return {name, Design::help, DeviceKind::accelerator, std::make_unique<DeviceOf<Design>>};
}

}  // namespace

const std::vector<DeviceType>& device_types() {
  static const std::vector<DeviceType> types{
      {"memory", Memory::help, DeviceKind::memory, std::make_unique<MemoryDevice>},
      {"cpu", Cpu::help, DeviceKind::cpu, std::make_unique<CpuDevice>},
      {"traffic", Traffic::help, DeviceKind::master, std::make_unique<TrafficDevice>},
      accelerator<Xnet>("xnet"),
      accelerator<Copma>("copma"),
      accelerator<Small>("small"),
      accelerator<Lfsr>("lfsr"),
      accelerator<Keccak>("keccak"),
      accelerator<Coprocessor>("copma-coprocessor"),
      accelerator<Scloud>("scloud"),
      {"rtl", RtlDevice::help, DeviceKind::master, std::make_unique<RtlDevice>},
  };
  return types;
}

}  // namespace pqvp
