#include "platforms/workloads/schemes/jobs.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <boost/algorithm/hex.hpp>

#include "models/crypto/mldsa/message.h"
#include "models/crypto/mldsa/mldsa.h"
#include "models/kernel/input_error.hpp"
#include "platforms/workloads/job_list.hpp"

namespace pqvp::schemes {
namespace {

using Json = nlohmann::json;

constexpr std::size_t most_jobs = 1000;
constexpr const char* layout = R"([{"seed": "0615..."}, ...])";

/// What is wrong with a job.
struct Problem : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// Empty if the job lacks it. A `length` of 0 stands for any.
Bytes bytes_of(const Json& job, const char* name, std::size_t length) {
  Bytes bytes;
  if (!job.contains(name)) return bytes;
  try {
    boost::algorithm::unhex(job[name].get<std::string>(), std::back_inserter(bytes));
  } catch (const std::exception&) {
    throw Problem(fmt::format("{} needs a string of hexadecimal bytes", name));
  }
  if (length != 0 && bytes.size() != length) {
    throw Problem(fmt::format("{} has {} bytes, but needs {}", name, bytes.size(), length));
  }
  return bytes;
}

std::vector<Operation> operations_of(const Json& job, const pqvp_scheme_kind& kind) {
  const std::vector<std::string> plain = plain_operations(kind);
  const Json names = job.value("operations", Json(usual_operations(kind)));
  std::vector<Operation> operations;
  for (Operation operation = 0; operation < plain.size(); ++operation) {
    if (!names.is_array() || operations.size() == names.size()) break;
    if (names[operations.size()] == plain[operation]) operations.push_back(operation);
  }
  if (operations.empty() || operations.size() != names.size()) {
    throw Problem(fmt::format("operations needs a list of some of {}, in that order",
                              fmt::join(plain, ", ")));
  }
  return operations;
}

/// Those that some operation reads.
FieldValues given_fields(const Json& job, const pqvp_scheme& scheme) {
  std::vector<std::string_view> keys{"operations", "seed", "random"};
  FieldValues values;
  for (const unsigned field : named_fields(*scheme.kind)) {
    const auto reads_it = [&](const pqvp_operation& each) { return reads(each, field); };
    if (std::ranges::none_of(std::span(scheme.kind->operations, scheme.kind->plain), reads_it))
      continue;
    keys.emplace_back(scheme.kind->fields[field]);
    values[field] = bytes_of(job, scheme.kind->fields[field], scheme.bytes[field]);
  }
  if (signs(*scheme.kind)) keys.insert(keys.end(), {"context", "prehash", "internal"});
  for (const auto& item : job.items()) {
    if (std::ranges::find(keys, item.key()) != keys.end()) continue;
    throw Problem(
        fmt::format("{} is none of {}", JobList::shown(item.key()), fmt::join(keys, ", ")));
  }
  return values;
}

Framing framing_of(const Json& job, const Bytes& message) {
  // With its header it must fit one of a shell's buffers.
  if (message.size() > SigningOptions::longest_message) {
    throw Problem(
        fmt::format("message has {} bytes, but may have at most {}; hash it to mu yourself",
                    message.size(), SigningOptions::longest_message));
  }
  Framing framing{bytes_of(job, "context", 0)};
  if (framing.context.size() > PQVP_LONGEST_CONTEXT) {
    throw Problem(fmt::format("context has {} bytes, but may have at most {}",
                              framing.context.size(), +PQVP_LONGEST_CONTEXT));
  }
  const std::vector<std::string> names = prehash_names();
  const Json prehash = job.value("prehash", Json(names.front()));
  while (prehash != Json(names[framing.prehash])) {
    if (++framing.prehash < names.size()) continue;
    throw Problem(fmt::format("prehash is {}, but needs one of {}", JobList::shown(prehash),
                              fmt::join(names, ", ")));
  }
  const Json internal = job.value("internal", Json(false));
  if (!internal.is_boolean()) throw Problem("internal needs true or false");
  framing.is_internal = internal.get<bool>();
  if (framing.is_internal && (framing.prehash != 0 || !framing.context.empty())) {
    throw Problem("internal takes the message as it is, with no context or prehash; drop one");
  }
  return framing;
}

void require_inputs(const Json& job, const pqvp_scheme& scheme, Operation operation,
                    const FieldValues& known) {
  const pqvp_operation& does = scheme.kind->operations[operation];
  std::vector<std::string_view> needed;
  bool has_all = true;
  for (const unsigned field : fields_in(does.inputs)) {
    if (field == PQVP_RANDOM) continue;
    needed.emplace_back(scheme.kind->fields[field]);
    has_all &= !known[field].empty() || job.contains(needed.back());
  }
  if (!has_all) throw Problem(fmt::format("{} needs {}", does.name, fmt::join(needed, " and ")));
}

Job job_of(const Json& json, const NativeScheme& native) {
  FieldValues known = given_fields(json, native.scheme());
  const Bytes seed = bytes_of(json, "seed", Randomness::seed_bytes);
  const Bytes random = bytes_of(json, "random", 0);
  if (!seed.empty() && !random.empty()) throw Problem("it has both seed and random; drop one");
  Randomness randomness = seed.empty() ? Randomness::given(random) : Randomness::seeded(seed);
  const Framing framing = framing_of(json, known[PQVP_MESSAGE]);
  Job job;
  for (const Operation operation : operations_of(json, *native.scheme().kind)) {
    require_inputs(json, native.scheme(), operation, known);
    std::ranges::move(framing.run(native, operation, known, randomness), std::back_inserter(job));
    if (job.back().refused != 0) return job;
  }
  if (seed.empty() && randomness.used() != random.size()) {
    throw Problem(
        fmt::format("random has {} bytes, but the operations draw {}; give those, or a "
                    "seed",
                    random.size(), randomness.used()));
  }
  return job;
}

}  // namespace

Bytes random_bytes(Random& random, std::size_t count) {
  Bytes bytes(count);
  for (std::uint8_t& byte : bytes) byte = static_cast<std::uint8_t>(random.between(0, 255));
  return bytes;
}

SeededJobs::SeededJobs(NativeScheme native, std::pair<Operation, Operation> wanted,
                       Corruption corruption, const SigningOptions& signing, std::uint64_t seed)
    : native_(native),
      wanted_(std::move(wanted)),
      corruption_(corruption),
      signing_(signing),
      seeds_(seed, "kem"),
      bits_(seed, "kem corruption"),
      messages_(seed, "messages"),
      contexts_(seed, "contexts") {}

void SeededJobs::corrupt(Bytes& sent) {
  if (corruption_ == Corruption::none) return;
  const std::int64_t last = (8 * std::ssize(sent)) - 1;
  std::int64_t bit = corruption_ == Corruption::first ? 0 : last;
  if (corruption_ == Corruption::random) bit = bits_.between(0, last);
  sent.at(bit / 8) ^= 1U << (bit % 8);
}

Framing SeededJobs::draw_message(FieldValues& known) {
  known[PQVP_MESSAGE] = random_bytes(messages_, signing_.message_bytes);
  return {random_bytes(contexts_, signing_.context_bytes),
          static_cast<std::uint8_t>(signing_.prehash)};
}

Job SeededJobs::next() {
  Randomness randomness = Randomness::seeded(random_bytes(seeds_, Randomness::seed_bytes));
  FieldValues known;
  Job job;
  const pqvp_scheme_kind& kind = *native_.scheme().kind;
  const Framing framing = signs(kind) ? draw_message(known) : Framing{};
  Operation operation = wanted_.first;
  while (kind.operations[operation].needs_last) --operation;
  for (; operation <= wanted_.second; ++operation) {
    if (reads(kind.operations[operation], kind.sent)) corrupt(known[kind.sent]);
    Operation form = operation;
    if (signing_.deterministic && operation == PQVP_SIGN) {
      randomness = Randomness::given(Bytes(PQVP_MLDSA_SEED_BYTES));
    }
    if (signing_.external_mu && operation != PQVP_KEYGEN) {
      form = operation == PQVP_SIGN ? PQVP_SIGN_MU : PQVP_VERIFY_MU;
      known[PQVP_MU] = framing.mu(native_, known);
    }
    Job steps = framing.run(native_, form, known, randomness);
    if (operation >= wanted_.first) std::ranges::move(steps, std::back_inserter(job));
  }
  return job;
}

std::vector<Job> read_jobs(const std::filesystem::path& file, const NativeScheme& native) {
  // Running a job takes far longer than reading it, so the whole file is read first.
  std::vector<Json> listed;
  JobList(file, most_jobs, layout).read([&](const Json& json) { listed.push_back(json); });
  std::vector<Job> jobs;
  try {
    for (const Json& json : listed) jobs.push_back(job_of(json, native));
  } catch (const Problem& problem) {
    throw InputError("input", fmt::format("is {}, in whose job {} {}", file.string(), jobs.size(),
                                          problem.what()));
  }
  return jobs;
}

}  // namespace pqvp::schemes
