#include "platforms/workloads/schemes/jobs.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <boost/algorithm/hex.hpp>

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
  const std::vector<std::string> usual = usual_operations(kind);
  const Json names = job.value("operations", Json(usual));
  std::vector<Operation> operations;
  for (Operation operation = 0; operation < usual.size(); ++operation) {
    if (!names.is_array() || operations.size() == names.size()) break;
    if (names[operations.size()] == usual[operation]) operations.push_back(operation);
  }
  if (operations.empty() || operations.size() != names.size()) {
    throw Problem(fmt::format("operations needs a list of some of {}, in that order",
                              fmt::join(usual, ", ")));
  }
  return operations;
}

/// Those that some operation reads.
FieldValues given_fields(const Json& job, const pqvp_scheme& scheme) {
  std::vector<std::string_view> keys{"operations", "seed", "random"};
  FieldValues values;
  for (const unsigned field : named_fields(*scheme.kind)) {
    const auto reads_it = [&](const pqvp_operation& each) { return reads(each, field); };
    if (std::ranges::none_of(scheme.kind->operations, reads_it)) continue;
    keys.emplace_back(scheme.kind->fields[field]);
    values[field] = bytes_of(job, scheme.kind->fields[field], scheme.bytes[field]);
  }
  for (const auto& item : job.items()) {
    if (std::ranges::find(keys, item.key()) != keys.end()) continue;
    throw Problem(
        fmt::format("{} is none of {}", JobList::shown(item.key()), fmt::join(keys, ", ")));
  }
  return values;
}

void require_inputs(const pqvp_scheme& scheme, Operation operation, const FieldValues& known) {
  const pqvp_operation& does = scheme.kind->operations[operation];
  std::vector<std::string_view> needed;
  bool has_all = true;
  for (const unsigned field : fields_in(does.inputs)) {
    if (scheme.bytes[field] == 0) continue;
    needed.emplace_back(scheme.kind->fields[field]);
    has_all &= !known[field].empty();
  }
  if (!has_all) throw Problem(fmt::format("{} needs {}", does.name, fmt::join(needed, " and ")));
}

Job job_of(const Json& json, const NativeScheme& native) {
  FieldValues known = given_fields(json, native.scheme());
  const Bytes seed = bytes_of(json, "seed", Randomness::seed_bytes);
  const Bytes random = bytes_of(json, "random", 0);
  if (!seed.empty() && !random.empty()) throw Problem("it has both seed and random; drop one");
  Randomness randomness = seed.empty() ? Randomness::given(random) : Randomness::seeded(seed);
  Job job;
  for (const Operation operation : operations_of(json, *native.scheme().kind)) {
    require_inputs(native.scheme(), operation, known);
    if (job.emplace_back(native.run(operation, known, randomness)).refused != 0) return job;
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

SeededJobs::SeededJobs(NativeScheme native, std::pair<Operation, Operation> wanted,
                       Corruption corruption, std::uint64_t seed)
    : native_(native),
      wanted_(std::move(wanted)),
      corruption_(corruption),
      seeds_(seed, "kem"),
      bits_(seed, "kem corruption") {}

void SeededJobs::corrupt(Bytes& ciphertext) {
  if (corruption_ == Corruption::none) return;
  const std::int64_t last = (8 * std::ssize(ciphertext)) - 1;
  std::int64_t bit = corruption_ == Corruption::first ? 0 : last;
  if (corruption_ == Corruption::random) bit = bits_.between(0, last);
  ciphertext.at(bit / 8) ^= 1U << (bit % 8);
}

Job SeededJobs::next() {
  Bytes seed(Randomness::seed_bytes);
  std::ranges::generate(seed, [&] { return static_cast<std::uint8_t>(seeds_.between(0, 255)); });
  Randomness randomness = Randomness::seeded(seed);
  FieldValues known;
  Job job;
  const pqvp_scheme_kind& kind = *native_.scheme().kind;
  Operation operation = wanted_.first;
  while (kind.operations[operation].needs_last) --operation;
  for (; operation <= wanted_.second; ++operation) {
    if (reads(kind.operations[operation], kind.sent)) corrupt(known[kind.sent]);
    Request request = native_.run(operation, known, randomness);
    if (operation >= wanted_.first) job.push_back(std::move(request));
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
