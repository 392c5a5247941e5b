#include "platforms/workloads/kem/kem.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "models/kernel/input_error.hpp"
#include "platforms/workloads/shipped_firmware.hpp"

namespace pqvp {
namespace {

using Kind = kem::Places::Kind;

constexpr const char* firmware_file = "kem.elf";
constexpr std::int64_t most_jobs = 1'000'000'000;
/// Software's cycles differ little from job to job, and Scloud+ takes hundreds of millions.
constexpr std::int64_t usual_baseline_jobs = 8;
constexpr std::int64_t scloud_baseline_jobs = 1;

}  // namespace

void Kem::declare(Parameters& p) {
  std::vector<std::string> schemes{kem::any_scheme};
  for (std::size_t i = 0; i < pqvp_kem_count(); ++i) schemes.emplace_back(pqvp_kem_at(i)->name);
  std::vector<std::string> operations{"all"};
  operations.insert(operations.end(), kem::operation_names.begin(), kem::operation_names.end());

  p.choice("scheme", wishes_.scheme, schemes,
           "auto is the multiplier's ring, or else the accelerator's usual scheme.");
  p.choice("operation", operation_, operations,
           "What a job runs: all is keygen, encaps and decaps. Only Scloud+ has the last three.");
  p.integer("jobs", jobs_, {0, most_jobs}, "jobs",
            "Each has keys of its own. 0 is one job. With input, the file decides.");
  p.choice("corrupt", corruption_, {"none", "first", "last", "random"},
           "Which bit of the ciphertext is flipped before it is decapsulated.");
  p.text("path", "input", input_,
         "JSON file of jobs, in place of seeded ones. The result then holds their outputs.");
  p.boolean("offload", wishes_.offload, "Whether any accelerator is used; false is the baseline.");
  p.boolean("offload_products", wishes_.offload_products,
            "Whether a multiplier, the coprocessor or the Scloud+ core is used.");
  p.boolean("offload_hashing", wishes_.offload_hashing,
            "Whether a Keccak engine is used, if the platform has one.");
  p.text("device", "device", wishes_.device,
         "The multiplier or core to use; by default the first that fits the scheme.");
  p.choice("wait", wait_, {"interrupt", "poll"},
           "Whether the CPU sleeps until a job's interrupt, or reads its status in a loop.");
  p.boolean("baseline", measures_baseline_,
            "Whether a second simulation measures the software, for the speed-up.");
  p.integer("baseline_jobs", baseline_jobs_, {0, most_jobs}, "jobs",
            "It runs at most the first so many jobs. 0 is 8, or 1 for Scloud+.");
  options().declare(p);
}

void Kem::fit(std::span<const DeviceSettings> devices, const std::string& configuration) {
  configuration_ = configuration;
  places_ = kem::place(wishes_, devices);
  given_rings_.note(devices);
  find_settings_in_vain();
  wishes_.scheme = places_.kem->name;
  if (!places_.device.empty()) wishes_.device = places_.device;
}

/// To switch off what is off anyway is not in vain: the run is what was asked for.
void Kem::find_settings_in_vain() {
  const auto check = [&](bool in_vain, const std::string& key, const std::string& why) {
    if (in_vain) in_vain_.push_back(fmt::format("{} has no effect, since {}; drop it", key, why));
  };
  const std::string software = "all of " + std::string(places_.kem->name) + " runs in software";
  const bool slow = places_.kem->family == PQVP_FAMILY_SCLOUD;
  const std::int64_t usual = slow ? scloud_baseline_jobs : usual_baseline_jobs;
  if (baseline_jobs_ == 0) baseline_jobs_ = usual;
  // With no scheme, the device still chooses one.
  check(!wishes_.device.empty() && places_.device.empty() && wishes_.scheme != kem::any_scheme,
        "workload.device", "no products are offloaded");
  check(wait_ != "interrupt" && !places_.offloads(), "workload.wait", software);
  check(baseline_jobs_ != usual && !(measures_baseline_ && places_.offloads()),
        "workload.baseline_jobs", measures_baseline_ ? software : "workload.baseline is false");
  if (wishes_.offload && !places_.offloads()) {
    in_vain_.push_back(software +
                       ", since no accelerator is left that fits it; enable one, or set "
                       "workload.offload to false");
  }
}

std::vector<kem::Operation> Kem::operations() const {
  if (operation_ == "all") return {PQVP_KEM_KEYGEN, PQVP_KEM_ENCAPS, PQVP_KEM_DECAPS};
  const auto* const found = std::ranges::find(kem::operation_names, operation_);
  return {static_cast<kem::Operation>(found - kem::operation_names.begin())};
}

kem::NativeScheme Kem::native() const { return {*places_.kem, places_.kind != Kind::software}; }

void Kem::check_operation() const {
  const kem::Operation last = operations().back();
  const bool has_pke =
      places_.kem->family == PQVP_FAMILY_SCLOUD && !wishes_.scheme.ends_with("-reference");
  if (last >= PQVP_KEM_PKE_KEYGEN && (!has_pke || !places_.keccak.empty())) {
    throw InputError("operation",
                     fmt::format("is {}, which only scloud128, scloud192 and scloud256 have, on "
                                 "their core or all in software; use keygen, encaps or decaps",
                                 operation_));
  }
  const bool corrupts = corruption_ != kem::Corruption::none;
  if (!input_.empty() && (corrupts || operation_ != "all")) {
    throw InputError(corrupts ? "corrupt" : "operation", "has no effect with input; drop one");
  }
  if (corrupts && last != PQVP_KEM_DECAPS && last != PQVP_KEM_PKE_DECRYPT) {
    throw InputError("corrupt",
                     fmt::format("has no effect on {}; set operation to decaps", operation_));
  }
}

void Kem::check() {
  check_operation();
  image_ = shipped_firmware(firmware_file);
  if (input_.empty()) {
    jobs_ = std::max<std::int64_t>(jobs_, 1);
  } else {
    given_jobs_ = kem::read_jobs(input_, *places_.kem, native());
    const std::int64_t listed = std::ssize(given_jobs_);
    if (jobs_ != 0 && jobs_ != usual_jobs && jobs_ != listed)
      in_vain_.push_back(jobs_in_vain(listed));
    jobs_ = listed;
  }
}

void Kem::build(Platform& platform, Stopwatch& stopwatch) {
  require_stack(image_.value(), firmware_file, platform);
  for (const auto& placed : platform.accelerators()) {
    if (placed->name != places_.device) continue;
    given_rings_.warn(in_vain_, *placed, {pqvp_ring_by_name(places_.kem->name)}, "workload.scheme");
  }
  kem::Session::Plan plan{.places = places_,
                          .interrupts = wait_ == "interrupt",
                          .jobs = jobs_,
                          .compared_jobs = places_.offloads() ? baseline_jobs_ : jobs_,
                          .reports_outputs = !input_.empty()};
  if (input_.empty()) {
    kem::SeededJobs seeded(native(), operations(), corruption_, platform.simulation().seed);
    plan.job = [seeded](std::int64_t /*number*/) mutable { return seeded.next(); };
  } else {
    plan.job = [this](std::int64_t number) { return std::move(given_jobs_.at(number)); };
  }
  session_ = std::make_unique<kem::Session>(std::move(plan), platform, stopwatch);
  start(platform, image_.value(), firmware_file, stopwatch,
        [this](std::uint32_t call, std::uint32_t argument) {
          return session_->serve(run()->cpu(), call, argument);
        });
}

void Kem::commit() {
  if (!places_.offloads()) {
    for (const auto& [operation, cost] : session_->costs()) {
      baseline_.operations.emplace(kem::operation_names.at(operation), cost.split());
    }
  } else if (measures_baseline_ && jobs_ != 0) {
    baseline_ =
        kem::measure_baseline(configuration_, wishes_.scheme, std::min(jobs_, baseline_jobs_));
  }
}

void Kem::warn(std::vector<std::string>& warnings) const {
  FirmwareWorkload::warn(warnings);
  warnings.insert(warnings.end(), in_vain_.begin(), in_vain_.end());
  if (const std::int64_t failures = session_->decryption_failures()) {
    warnings.push_back(fmt::format(
        "in {} of {} jobs decapsulation gave another secret than encapsulation, as the native code "
        "does: the scheme failed, or the keys are no pair",
        failures, jobs()));
  }
  if (!baseline_.problem.empty()) {
    warnings.push_back("there is no speed-up, since the software baseline failed: " +
                       baseline_.problem);
  }
}

void Kem::report_operations(Statistics& out) const {
  kem::Cost::Context context{.cpu_hertz = static_cast<double>(run()->cpu().clock().hertz()),
                             .multiplier = places_.kind == Kind::multiplier,
                             .coprocessor = places_.kind == Kind::coprocessor};
  for (const auto& [operation, cost] : session_->costs()) {
    const std::string name(kem::operation_names.at(operation));
    const auto software = baseline_.operations.find(name);
    context.software.reset();
    if (software != baseline_.operations.end()) context.software = software->second;
    cost.report(out, "operations." + name, context);
  }
}

void Kem::report(Statistics& out, double /*simulated_seconds*/) const {
  const double seconds = session_ ? session_->seconds() : 0;
  out.push_back({"jobs", jobs(), "jobs", "Done and checked; each ran all its operations."});
  out.push_back({"jobs_per_second", seconds > 0 ? static_cast<double>(jobs()) / seconds : 0.0,
                 "1/s", "The same for each second of simulated time from the first job on."});
  out.push_back({"digest", fmt::format("{:016x}", session_ ? session_->digest() : 0), "",
                 "Hash of all outputs; it is the same wherever they were computed."});
  out.push_back({"decryption_failures", session_ ? session_->decryption_failures() : 0, "jobs",
                 "Those that decapsulated their own ciphertext to another secret."});
  out.push_back({"device", places_.device, "", "The multiplier or core that it used, if any."});
  out.push_back({"keccak", places_.keccak, "", "The Keccak engine that it used, if any."});
  for (const kem::Field& field : kem::fields) {
    const std::int64_t bytes = places_.kem != nullptr ? places_.kem->*field.bytes : 0;
    out.push_back({fmt::format("bytes.{}", field.name), bytes, "bytes", "Its size in the scheme."});
  }
  if (!session_) {
    kem::Cost{}.report(out, "operations.OPERATION",
                       {.multiplier = true, .coprocessor = true, .software = kem::Split{}});
    return;
  }
  report_operations(out);
  out.insert(out.end(), session_->findings().begin(), session_->findings().end());
}

}  // namespace pqvp
