#include "platforms/workloads/kem/jobs.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <boost/algorithm/hex.hpp>

#include "models/kernel/input_error.hpp"
#include "platforms/workloads/job_list.hpp"

namespace pqvp::kem {
namespace {

using Json = nlohmann::json;

constexpr std::size_t most_jobs = 1000;
constexpr const char* layout = R"([{"seed": "0615..."}, ...])";

/// What is wrong with a job.
struct Problem : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// Empty if the job lacks it.
Bytes bytes_of(const Json& job, const char* name, std::optional<std::size_t> length) {
  Bytes bytes;
  if (!job.contains(name)) return bytes;
  try {
    boost::algorithm::unhex(job[name].get<std::string>(), std::back_inserter(bytes));
  } catch (const std::exception&) {
    throw Problem(fmt::format("{} needs a string of hexadecimal bytes", name));
  }
  if (length && bytes.size() != *length) {
    throw Problem(fmt::format("{} has {} bytes, but needs {}", name, bytes.size(), *length));
  }
  return bytes;
}

std::vector<Operation> operations_of(const Json& job) {
  const Json names = job.value("operations", Json::array({"keygen", "encaps", "decaps"}));
  std::vector<Operation> operations;
  for (const Operation operation : {PQVP_KEM_KEYGEN, PQVP_KEM_ENCAPS, PQVP_KEM_DECAPS}) {
    if (!names.is_array() || operations.size() == names.size()) break;
    if (names[operations.size()] == operation_names.at(operation)) operations.push_back(operation);
  }
  if (operations.empty() || operations.size() != names.size()) {
    throw Problem("operations needs a list of some of keygen, encaps and decaps, in that order");
  }
  return operations;
}

void require_known_keys(const Json& job) {
  const std::array<std::string_view, 6> known{"operations", "seed", "random", "pk", "sk", "ct"};
  for (const auto& item : job.items()) {
    if (std::ranges::find(known, item.key()) != known.end()) continue;
    throw Problem(
        fmt::format("{} is none of {}", JobList::shown(item.key()), fmt::join(known, ", ")));
  }
}

Job job_of(const Json& json, const pqvp_kem& kem, const NativeScheme& native) {
  require_known_keys(json);
  const Bytes seed = bytes_of(json, "seed", Randomness::seed_bytes);
  const Bytes random = bytes_of(json, "random", std::nullopt);
  if (!seed.empty() && !random.empty()) throw Problem("it has both seed and random; drop one");
  Randomness randomness = seed.empty() ? Randomness::given(random) : Randomness::seeded(seed);
  Values known{.pk = bytes_of(json, "pk", kem.pk_bytes),
               .sk = bytes_of(json, "sk", kem.sk_bytes),
               .ct = bytes_of(json, "ct", kem.ct_bytes)};
  Job job;
  for (const Operation operation : operations_of(json)) {
    if (operation == PQVP_KEM_ENCAPS && known.pk.empty()) throw Problem("encaps needs pk");
    if (operation == PQVP_KEM_DECAPS && (known.sk.empty() || known.ct.empty())) {
      throw Problem("decaps needs sk and ct");
    }
    if (job.emplace_back(native.run(operation, known, randomness)).status != PQVP_KEM_OK)
      return job;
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

SeededJobs::SeededJobs(NativeScheme native, std::vector<Operation> wanted, Corruption corruption,
                       std::uint64_t seed)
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
  Values known;
  Job job;
  const int first = wanted_.front() < PQVP_KEM_PKE_KEYGEN ? PQVP_KEM_KEYGEN : PQVP_KEM_PKE_KEYGEN;
  for (int number = first; number <= wanted_.back(); ++number) {
    const auto operation = static_cast<Operation>(number);
    if (operation == PQVP_KEM_DECAPS || operation == PQVP_KEM_PKE_DECRYPT) corrupt(known.ct);
    Request request = native_.run(operation, known, randomness);
    if (operation >= wanted_.front()) job.push_back(std::move(request));
  }
  return job;
}

std::vector<Job> read_jobs(const std::filesystem::path& file, const pqvp_kem& kem,
                           const NativeScheme& native) {
  // Running a job takes far longer than reading it, so the whole file is read first.
  std::vector<Json> listed;
  JobList(file, most_jobs, layout).read([&](const Json& json) { listed.push_back(json); });
  std::vector<Job> jobs;
  try {
    for (const Json& json : listed) jobs.push_back(job_of(json, kem, native));
  } catch (const Problem& problem) {
    throw InputError("input", fmt::format("is {}, in whose job {} {}", file.string(), jobs.size(),
                                          problem.what()));
  }
  return jobs;
}

}  // namespace pqvp::kem
