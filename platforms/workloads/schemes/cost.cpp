#include "platforms/workloads/schemes/cost.hpp"

#include <cmath>
#include <numeric>

#include "models/crypto/activity.h"

namespace pqvp::schemes {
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
  sum.jobs += after.jobs - before.jobs;
  for (const auto field : {&DeviceWork::busy, &DeviceWork::core, &DeviceWork::compute}) {
    const auto& now = after.*field;
    sum.*field = now && sum.*field
                     ? std::optional(*(sum.*field) + *now - (before.*field).value_or(0))
                     : std::nullopt;
  }
}

double ratio(double above, double below) { return below > 0 ? above / below : 0; }

}  // namespace

std::int64_t Spent::cycles() const { return std::reduce(activities.begin(), activities.end()); }

void Spent::add(const Spent& before, const Spent& after) {
  for (std::size_t i = 0; i < activities.size(); ++i) {
    activities[i] += after.activities[i] - before.activities[i];
  }
  add_work(device, before.device, after.device);
  add_work(keccak, before.keccak, after.keccak);
}

void Spread::add(std::int64_t value) {
  least = count == 0 ? value : std::min(least, value);
  most = std::max(most, value);
  const double distance = static_cast<double>(value) - mean;
  mean += distance / static_cast<double>(++count);
  squares += distance * (static_cast<double>(value) - mean);
}

void Cost::add(const Spent& asked, const Spent& begun, const Spent& ended, bool compared) {
  cycles_.add(ended.cycles() - begun.cycles());
  preparing_.add(asked, begun);
  all_.add(begun, ended);
  if (!compared) return;
  compared_.add(begun, ended);
  ++compared_count_;
}

double Cost::mean(std::int64_t total) const {
  return std::round(ratio(static_cast<double>(total), static_cast<double>(cycles_.count)) / grain) *
         grain;
}

std::array<double, part_names.size()> Cost::split() const {
  std::array<double, part_names.size()> parts{};
  std::int64_t so_far = 0;
  for (std::size_t i = 0; i < part_activities.size(); ++i) {
    const double before = mean(so_far);
    so_far += all_.activities[part_activities[i]];
    if (i == waiting_part) so_far += all_.activities[PQVP_WAITING_FOR_HASH];
    parts[i] = mean(so_far) - before;
  }
  parts.back() = mean(all_.cycles()) - mean(so_far);
  return parts;
}

void Cost::report(Statistics& out, const std::string& prefix, double cpu_hertz, bool multiplier,
                  double expected_rounds) const {
  const auto add = [&](const std::string& name, Value value, const char* unit, const char* help) {
    out.push_back({prefix + "." + name, std::move(value), unit, help});
  };
  const double cycles = mean(all_.cycles());
  const auto parts = split();
  add("count", cycles_.count, "", "How often it ran. Its other figures are means over those runs.");
  add("cycles", cycles, "cycles", "The CPU's, from inputs in RAM to outputs in RAM.");
  add("min_cycles", cycles_.least, "cycles", "Of the shortest run.");
  add("max_cycles", cycles_.most, "cycles", "Of the longest run.");
  const double variance = ratio(cycles_.squares, static_cast<double>(cycles_.count - 1));
  add("stddev_cycles", std::round(std::sqrt(variance)), "cycles",
      "The standard deviation of the runs.");
  if (rounds_.count != 0) {
    add("rounds", std::round(rounds_.mean / grain) * grain, "", "Attempts that a signature took.");
    add("min_rounds", rounds_.least, "", "The fewest.");
    add("max_rounds", rounds_.most, "", "The most.");
    add("expected_rounds", expected_rounds, "", "The scheme's mean, as its standard gives it.");
  }
  add("time_ns", ratio(cycles * 1e9, cpu_hertz), "ns", "The time of those cycles.");
  for (std::size_t i = 0; i < part_names.size(); ++i) {
    add(std::string("split.") + part_names[i], parts[i], "cycles", part_help[i]);
  }
  const double waiting = parts[waiting_part];
  const bool hashes = all_.activities[PQVP_WAITING_FOR_HASH] != 0;
  const double for_device = hashes ? mean(all_.activities[PQVP_WAITING]) : waiting;
  add("waiting_for.device", for_device, "cycles", "Of the waiting, for the multiplier or core.");
  add("waiting_for.keccak", waiting - for_device, "cycles", "And for the Keccak engine.");
  if (multiplier) {
    add("products", mean(all_.device.jobs), "jobs", "As the multiplier counted them.");
  }
  const auto add_known = [&](const char* name, std::optional<std::int64_t> total,
                             const char* help) {
    if (total) add(name, mean(*total), "cycles", help);
  };
  add_known("busy_cycles", all_.device.busy, "The multiplier's or core's, in its clock.");
  add_known("core_cycles", all_.device.core, "Of those, the ones in which it advanced.");
  add_known("compute_cycles", all_.device.compute, "Of those, the compute phase.");
  add("keccak.jobs", mean(all_.keccak.jobs), "jobs", "As the Keccak engine counted them.");
  add_known("keccak.busy_cycles", all_.keccak.busy, "The engine's, in its clock.");
  if (preparing_.device.jobs != 0) {
    add("program_cycles", mean(preparing_.cycles()), "cycles",
        "The CPU's, to see that the core holds its program; no part of the operation's.");
  }
  if (multiplier) {
    add("bound_cycles", cycles - for_device, "cycles", "With an infinitely fast multiplier.");
  }
  add("compared.count", compared_count_, "", "");
  add("compared.cycles", compared_.cycles(), "", "");
  add("compared.waiting", compared_.activities[PQVP_WAITING], "", "");
}

void Cost::describe(Statistics& out, const std::string& prefix, bool with_rounds) {
  Cost cost;
  if (with_rounds) cost.add_rounds(0);
  cost.preparing_.device.jobs = 1;
  cost.report(out, prefix, 0, true, 0);
  std::erase_if(out, [](const Statistic& each) { return each.help.empty(); });
  const auto add = [&](const std::string& name, const char* unit, const char* help) {
    out.push_back({prefix + "." + name, 0.0, unit, help});
  };
  add("software_cycles", "cycles", "On the same CPU, with no accelerator.");
  for (const std::string part : part_names) {
    add("software_split." + part, "cycles", "That part of the software's cycles.");
  }
  add("speedup", "", "The software's cycles over this run's, for the jobs that both ran.");
  add("bound_speedup", "", "The same with an infinitely fast multiplier.");
}

}  // namespace pqvp::schemes
