#include "platforms/workloads/schemes/scheme_workload.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "models/crypto/mldsa/message.h"
#include "models/kernel/input_error.hpp"
#include "platforms/workloads/schemes/rounds.hpp"

namespace pqvp {
namespace {

constexpr std::int64_t most_jobs = 1'000'000'000;
/// A KEM's cycles differ little from job to job.
constexpr std::int64_t usual_baseline_jobs = 8;
/// So many signatures bring the standard error of their mean rounds to 9%.
constexpr std::int64_t usual_signing_jobs = 100;
/// From about here, to copy a message shows beside the rest of an operation.
constexpr std::size_t long_message_bytes = 4096;

}  // namespace

void SchemeWorkload::declare(Parameters& p) {
  std::vector<std::string> names{schemes::any_scheme};
  for (const pqvp_scheme& each : all_schemes()) {
    if (each.kind == &kind_) names.emplace_back(each.name);
  }
  const bool signs = schemes::signs(kind_);
  std::vector<std::string> operations{"all"};
  // A signature's further operations are chosen by how it is made.
  for (const pqvp_operation& each :
       std::span(kind_.operations, signs ? PQVP_VERIFY + 1 : +PQVP_OPERATIONS)) {
    operations.emplace_back(each.name);
  }

  p.choice("scheme", asked_.scheme, names,
           signs ? "auto is mldsa65, or else one that the core runs."
                 : "auto is the multiplier's ring, or else the accelerator's usual scheme.");
  p.choice(
      "operation", operation_, operations,
      signs
          ? "What a job runs: all is keygen, sign and verify."
          : "What a job runs: all is keygen, encaps and decaps. Only Scloud+ has the last three.");
  p.integer("jobs", jobs_, {0, most_jobs}, "jobs",
            fmt::format("Each has keys of its own. 0 is one job{}. With input, the file decides.",
                        signs ? ", or 100 that sign" : ""));
  p.choice("corrupt", corruption_, {"none", "first", "last", "random"},
           signs ? "Which bit of the signature is flipped before it is verified."
                 : "Which bit of the ciphertext is flipped before it is decapsulated.");
  if (signs) signing_.declare(p);
  p.text("path", "input", input_,
         "JSON file of jobs, in place of seeded ones. The result then holds their outputs.");
  p.boolean("offload", asked_.offload, "Whether any accelerator is used; false is the baseline.");
  p.boolean("offload_products", asked_.offload_products,
            "Whether a multiplier, or a core for the whole scheme, is used.");
  p.boolean("offload_hashing", asked_.offload_hashing,
            "Whether a device that offers hashes is used, if the platform has one.");
  p.text("device", "device", asked_.device,
         "The multiplier or core to use; by default the first that fits the scheme.");
  p.choice("wait", wait_, {"interrupt", "poll"},
           "Whether the CPU sleeps until a job's interrupt, or reads its status in a loop.");
  p.boolean("baseline", wants_baseline_,
            "Whether a second simulation measures the software, for the speed-up.");
  p.integer("baseline_jobs", baseline_jobs_, {0, most_jobs}, "jobs",
            signs ? "It runs at most the first so many jobs. 0 is all."
                  : "It runs at most the first so many jobs. 0 is 8, or 1 for Scloud+.");
  declare_firmware(p);
}

void SchemeWorkload::fit(std::span<const DeviceSettings> devices) {
  const pqvp_prehash& prehash = pqvp_prehashes[static_cast<std::size_t>(signing_.prehash)];
  asked_.prehashes = schemes::signs(kind_) &&
                     (!input_.empty() || (prehash.on_back_end >= 0 && !signing_.external_mu));
  offload_ = schemes::choose_offload(kind_, asked_, devices);
  given_rings_.note(devices);
  find_settings_in_vain();
  const bool cpu_hashes =
      asked_.offload && asked_.offload_hashing && offload_.hasher.empty() && !offload_.is_whole();
  for (const DeviceSettings& each : devices) {
    const unsigned functions = each.device->services().hash.functions;
    if (!cpu_hashes || functions == 0 || functions == PQVP_ALL_HASH_FUNCTIONS) continue;
    in_vain_.push_back(
        each.name +
        " is not used for hashing, since the scheme needs all of SHA3-256, SHA3-512, "
        "SHAKE128 and SHAKE256");
  }
  asked_.scheme = offload_.scheme->name;
  if (!offload_.device.empty()) asked_.device = offload_.device;
}

/// To switch off what is off anyway is not in vain: the run is what was asked for.
void SchemeWorkload::find_settings_in_vain() {
  const auto check = [&](bool in_vain, const std::string& key, const std::string& why) {
    if (in_vain) in_vain_.push_back(fmt::format("{} has no effect, since {}; drop it", key, why));
  };
  const std::string software = "all of " + std::string(offload_.scheme->name) + " runs in software";
  std::int64_t usual = offload_.scheme->is_slow ? 1 : usual_baseline_jobs;
  if (schemes::signs(kind_)) usual = 0;
  if (baseline_jobs_ == 0) baseline_jobs_ = usual;
  // With no scheme, the device still chooses one.
  check(!asked_.device.empty() && offload_.device.empty() && asked_.scheme != schemes::any_scheme,
        "workload.device", "no products are offloaded");
  check(wait_ != "interrupt" && !offload_.uses_any(), "workload.wait", software);
  check(baseline_jobs_ != usual && !(wants_baseline_ && offload_.uses_any()),
        "workload.baseline_jobs", wants_baseline_ ? software : "workload.baseline is false");
  if (const char* const name = signing_.changed(); name != nullptr) {
    check(operation_ == "keygen", std::string("workload.") + name, "workload.operation is keygen");
  }
  if (asked_.offload && !offload_.uses_any()) {
    in_vain_.push_back(software +
                       ", since no enabled accelerator supports it; enable one, or set "
                       "workload.offload to false");
  }
}

std::pair<schemes::Operation, schemes::Operation> SchemeWorkload::operations() const {
  if (operation_ == "all") return {0, schemes::usual_operations(kind_).size() - 1};
  schemes::Operation only = 0;
  while (kind_.operations[only].name != operation_) ++only;
  return {only, only};
}

schemes::NativeScheme SchemeWorkload::native() const {
  return {*offload_.scheme, !offload_.device.empty()};
}

ShippedFirmware::Program SchemeWorkload::program() const {
  std::size_t place = 0;
  return {kind_.name, "kem", pqvp_scheme_array(offload_.scheme->id, &place)};
}

void SchemeWorkload::check_operation() const {
  const schemes::Operation last = operations().second;
  const auto usual = schemes::usual_operations(kind_);
  // The others take no back ends, and are not among a core's plain jobs.
  const bool only_usual =
      !offload_.hasher.empty() || (offload_.is_whole() && offload_.used.scheme.driver[0] == 0);
  if (last >= offload_.scheme->operations || (last >= usual.size() && only_usual)) {
    std::vector<std::string> having;
    for (const pqvp_scheme& each : all_schemes()) {
      if (each.kind == &kind_ && last < each.operations) having.emplace_back(each.name);
    }
    throw InputError("operation",
                     fmt::format("is {}, which only {} have, on their own core or all in "
                                 "software; use one of {}",
                                 operation_, fmt::join(having, ", "), fmt::join(usual, ", ")));
  }
  const bool corrupts = corruption_ != schemes::Corruption::none;
  if (!input_.empty() && (corrupts || operation_ != "all")) {
    throw InputError(corrupts ? "corrupt" : "operation", "has no effect with input; drop one");
  }
  if (!input_.empty() && signing_.changed() != nullptr) {
    throw InputError(signing_.changed(),
                     "has no effect with input, whose jobs say what they sign; drop one");
  }
  if (corrupts && !schemes::reads(kind_.operations[last], kind_.sent)) {
    throw InputError("corrupt", fmt::format("has no effect on {}; set operation to {}", operation_,
                                            usual.back()));
  }
}

void SchemeWorkload::check() {
  check_operation();
  program().require();
  if (input_.empty()) {
    const bool signs = schemes::signs(kind_) && (operation_ == "all" || operation_ == "sign");
    if (jobs_ == 0) jobs_ = signs ? usual_signing_jobs : 1;
  } else {
    read_input();
  }
}

void SchemeWorkload::read_input() {
  given_jobs_ = schemes::read_jobs(input_, native());
  const std::int64_t listed = std::ssize(given_jobs_);
  if (jobs_ != 0 && jobs_ != usual_jobs && jobs_ != listed)
    in_vain_.push_back(jobs_in_vain(listed));
  jobs_ = listed;
  const auto prehashes = [](const schemes::Job& job) {
    return schemes::longest_input(job, PQVP_FUNCTION) != 0;
  };
  if (offload_.is_whole() && std::ranges::none_of(given_jobs_, prehashes)) offload_.hasher.clear();
}

void SchemeWorkload::build(Platform& platform, Stopwatch& stopwatch) {
  for (const auto& each : platform.accelerators()) {
    if (each->name != offload_.device) continue;
    given_rings_.warn(in_vain_, *each, {offload_.scheme->ring}, "workload.scheme");
  }
  schemes::Session::Plan plan{
      .offload = offload_,
      .interrupts = wait_ == "interrupt",
      .jobs = jobs_,
      .compared_jobs = offload_.uses_any() && baseline_jobs_ != 0 ? baseline_jobs_ : jobs_,
      .reports_outputs = !input_.empty()};
  if (input_.empty()) {
    schemes::SeededJobs seeded(native(), operations(), corruption_, signing_,
                               platform.simulation().seed);
    plan.job = [seeded](std::int64_t /*number*/) mutable { return seeded.next(); };
  } else {
    for (const schemes::Job& job : given_jobs_) {
      plan.longest_message =
          std::max(plan.longest_message, schemes::longest_input(job, PQVP_MESSAGE));
    }
    plan.job = [this](std::int64_t number) { return std::move(given_jobs_.at(number)); };
  }
  auto& placed = place(program(), platform, schemes::Session::blocks_of(offload_, platform));
  session_ = std::make_unique<schemes::Session>(std::move(plan), platform, stopwatch, placed);
  start(platform, placed.image(), program().file().filename(), stopwatch,
        [this](std::uint32_t call, std::uint32_t argument) {
          return session_->serve(run()->cpu(), call, argument);
        });
}

/// A user's driver may poll for what never comes.
std::int64_t SchemeWorkload::progress() const {
  const Cpu& cpu = run()->cpu();
  if (!session_->uses_drivers() || cpu.debugged()) return FirmwareWorkload::progress();
  const auto spent = cpu.activities();
  return std::reduce(spent.begin(), spent.end()) - spent[PQVP_WAITING] -
         spent[PQVP_WAITING_FOR_HASH];
}

std::string SchemeWorkload::pending() const {
  return session_->current() + (session_->uses_drivers() ? ", which a block's driver serves" : "");
}

void SchemeWorkload::warn(std::vector<std::string>& warnings) const {
  ShippedWorkload::warn(warnings);
  warnings.insert(warnings.end(), in_vain_.begin(), in_vain_.end());
  for (const auto& [operation, cost] : session_->costs()) {
    if (input_.empty()) schemes::warn_of_rounds(warnings, *offload_.scheme, cost.rounds().mean);
  }
  if (session_->longest_copy() >= long_message_bytes) {
    warnings.push_back(offload_.hasher +
                       " cannot take a message in parts, so the CPU copies each one, which counts "
                       "as driver cycles; a pre-hash avoids that");
  }
  if (const std::int64_t failures = session_->decryption_failures()) {
    warnings.push_back(fmt::format(
        "in {} of {} jobs the decapsulated secret differs from the encapsulated one, as it does in "
        "the reference code: either a decryption failure of the scheme, or mismatched keys",
        failures, jobs()));
  }
}

void SchemeWorkload::report(Statistics& out, double /*simulated_seconds*/) const {
  const double seconds = session_ ? session_->seconds() : 0;
  out.push_back({"jobs", jobs(), "jobs", "Done and checked; each ran all its operations."});
  out.push_back({"jobs_per_second", seconds > 0 ? static_cast<double>(jobs()) / seconds : 0.0,
                 "1/s", "The same for each second of simulated time from the first job on."});
  out.push_back({"digest", fmt::format("{:016x}", session_ ? session_->digest() : 0), "",
                 "Hash of all outputs; it is the same wherever they were computed."});
  if (schemes::signs(kind_)) {
    out.push_back({"invalid_signatures", session_ ? session_->invalid_signatures() : 0, "",
                   "Those that verification rejected."});
  } else {
    out.push_back({"decryption_failures", session_ ? session_->decryption_failures() : 0, "jobs",
                   "Those that decapsulated their own ciphertext to another secret."});
  }
  out.push_back({"device", offload_.device, "", "The multiplier or core that it used, if any."});
  out.push_back({"keccak", offload_.hasher, "", "The device that it used for hashes, if any."});
  for (const unsigned field : schemes::named_fields(kind_)) {
    if (schemes::signs(kind_) && field != PQVP_PK && field != PQVP_SK && field != kind_.sent)
      continue;
    const std::int64_t bytes = offload_.scheme != nullptr ? offload_.scheme->bytes[field] : 0;
    out.push_back(
        {fmt::format("bytes.{}", kind_.fields[field]), bytes, "bytes", "Its size in the scheme."});
  }
  if (!session_) return schemes::Cost::describe(out, "operations.OPERATION", schemes::signs(kind_));
  const auto hertz = static_cast<double>(run()->cpu().clock().hertz());
  for (const auto& [operation, cost] : session_->costs()) {
    cost.report(out, fmt::format("operations.{}", kind_.operations[operation].name), hertz,
                offload_.multiplies(), offload_.scheme->expected_rounds);
  }
  out.insert(out.end(), session_->findings().begin(), session_->findings().end());
}

}  // namespace pqvp
