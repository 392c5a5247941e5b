#include "platforms/workloads/kem/cost.hpp"

#include <cmath>
#include <numeric>

#include "models/crypto/activity.h"

namespace pqvp::kem {
namespace {

/// Means are multiples of this, so that they add up without rounding.
constexpr double grain = 0x1p-10;

constexpr std::array<const char*, part_names.size()> part_help{
    "Of those, in hashes and ciphers that the CPU computes.",
    "Drawing random bytes, and making polynomials of them.",
    "Converting to and from byte strings, with the rounding.",
    "In the NTT and its inverse.",
    "In products that the CPU computes.",
    "In inversions, without their products.",
    "Waiting for any accelerator.",
    "Starting and ending jobs, and laying out and adding up what a core cannot.",
    "All the rest."};

/// But for the last, "other".
constexpr std::array<pqvp_activity, part_names.size() - 1> part_activities{
    PQVP_HASHING,     PQVP_SAMPLING,  PQVP_PACKING, PQVP_TRANSFORMS,
    PQVP_MULTIPLYING, PQVP_INVERTING, PQVP_WAITING, PQVP_DRIVER};

constexpr std::size_t waiting_part = 6;
static_assert(part_activities[waiting_part] == PQVP_WAITING);

void add_work(DeviceWork& sum, const DeviceWork& before, const DeviceWork& after) {
  for (const auto field :
       {&DeviceWork::jobs, &DeviceWork::busy, &DeviceWork::core, &DeviceWork::compute}) {
    sum.*field += after.*field - before.*field;
  }
}

double ratio(double above, double below) { return below > 0 ? above / below : 0; }

}  // namespace

DeviceWork DeviceWork::of(const JobTotals& totals) {
  return {totals.jobs, totals.cycles.busy.count(), totals.cycles.core().count(),
          totals.cycles.of(Phase::compute).count()};
}

std::int64_t Spent::cycles() const { return std::reduce(activities.begin(), activities.end()); }

void Spent::add(const Spent& before, const Spent& after) {
  for (std::size_t i = 0; i < activities.size(); ++i) {
    activities[i] += after.activities[i] - before.activities[i];
  }
  add_work(device, before.device, after.device);
  add_work(keccak, before.keccak, after.keccak);
}

void Cost::add(const Spent& before, const Spent& after, std::int64_t loading_cycles,
               bool compared) {
  const std::int64_t cycles = after.cycles() - before.cycles();
  least_ = count_ == 0 ? cycles : std::min(least_, cycles);
  most_ = std::max(most_, cycles);
  loading_cycles_ += loading_cycles;
  all_.add(before, after);
  ++count_;
  if (!compared) return;
  compared_.add(before, after);
  ++compared_count_;
}

double Cost::mean(std::int64_t total) const {
  return std::round(ratio(static_cast<double>(total), static_cast<double>(count_)) / grain) * grain;
}

Split Cost::split() const {
  Split split{.cycles = mean(all_.cycles())};
  std::int64_t so_far = 0;
  for (std::size_t i = 0; i < part_activities.size(); ++i) {
    const double before = mean(so_far);
    so_far += all_.activities[part_activities[i]];
    if (i == waiting_part) so_far += all_.activities[PQVP_WAITING_FOR_HASH];
    split.parts[i] = mean(so_far) - before;
  }
  split.parts.back() = split.cycles - mean(so_far);
  return split;
}

void Cost::report(Statistics& out, const std::string& prefix, const Context& context) const {
  const auto add = [&](const std::string& name, Value value, const char* unit, const char* help) {
    out.push_back({prefix + "." + name, std::move(value), unit, help});
  };
  const Split own = split();
  add("count", count_, "", "How often it ran. Its other figures are means over those runs.");
  add("cycles", own.cycles, "cycles", "The CPU's, from inputs in RAM to outputs in RAM.");
  add("min_cycles", least_, "cycles", "Of the shortest run.");
  add("max_cycles", most_, "cycles", "Of the longest run.");
  add("time_ns", ratio(own.cycles * 1e9, context.cpu_hertz), "ns", "The time of those cycles.");
  for (std::size_t i = 0; i < part_names.size(); ++i) {
    add(std::string("split.") + part_names[i], own.parts[i], "cycles", part_help[i]);
  }
  const double waiting = own.parts[waiting_part];
  const bool hashes = all_.activities[PQVP_WAITING_FOR_HASH] != 0;
  const double for_device = hashes ? mean(all_.activities[PQVP_WAITING]) : waiting;
  add("waiting_for.device", for_device, "cycles", "Of the waiting, for the multiplier or core.");
  add("waiting_for.keccak", waiting - for_device, "cycles", "And for the Keccak engine.");
  if (context.multiplier) {
    add("products", mean(all_.device.jobs), "jobs", "As the multiplier counted them.");
  }
  add("busy_cycles", mean(all_.device.busy), "cycles", "The multiplier's or core's, in its clock.");
  add("core_cycles", mean(all_.device.core), "cycles", "Of those, the ones in which it advanced.");
  add("compute_cycles", mean(all_.device.compute), "cycles", "Of those, the compute phase.");
  add("keccak.jobs", mean(all_.keccak.jobs), "jobs", "As the Keccak engine counted them.");
  add("keccak.busy_cycles", mean(all_.keccak.busy), "cycles", "The engine's, in its clock.");
  if (context.coprocessor) {
    add("program_cycles", mean(loading_cycles_), "cycles",
        "The CPU's, to see that the coprocessor holds the program; no part of the operation's.");
  }
  if (context.multiplier) {
    add("bound_cycles", own.cycles - for_device, "cycles", "With an infinitely fast multiplier.");
  }
  if (!context.software) return;

  const Split& software = *context.software;
  const double software_total = software.cycles * static_cast<double>(compared_count_);
  add("software_cycles", software.cycles, "cycles", "On the same CPU, with no accelerator.");
  for (std::size_t i = 0; i < part_names.size(); ++i) {
    add(std::string("software_split.") + part_names[i], software.parts[i], "cycles",
        "That part of the software's cycles.");
  }
  add("speedup", ratio(software_total, static_cast<double>(compared_.cycles())), "",
      "The software's cycles over this run's, for the jobs that both ran.");
  if (!context.multiplier) return;
  const std::int64_t least_total = compared_.cycles() - compared_.activities[PQVP_WAITING];
  add("bound_speedup", ratio(software_total, static_cast<double>(least_total)), "",
      "The same with an infinitely fast multiplier.");
}

}  // namespace pqvp::kem
