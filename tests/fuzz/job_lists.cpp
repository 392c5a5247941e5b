// The two kinds of file that `workload.input` names.

#include <algorithm>

#include "platforms/workloads/polymul/operand_file.hpp"
#include "platforms/workloads/schemes/jobs.hpp"
#include "tests/fuzz/target.hpp"

namespace pqvp::fuzz {
namespace {

// With so few coefficients, a fuzzer can keep a list's length right.
constexpr pqvp_ring tiny{"tiny", 1, 4, 17, PQVP_NEGACYCLIC, -2, 2};
constexpr pqvp_ring other{"other", 2, 3, 8192, PQVP_CYCLIC, 0, 1};

template <typename Values>
void check_coefficients(const Values& values, std::size_t count, int min, int max) {
  require(values.size() == count, "an operand has its ring's length");
  require(std::ranges::all_of(values, [&](int value) { return min <= value && value <= max; }),
          "a coefficient lies in its ring's range");
}

bool run_operands(std::string_view input) try {
  const OperandFile file(scratch_file("in.json", input));
  const bool takes_addend = input.size() % 2 == 0;
  const auto all = file.operands(
      "acc", {.ring = &tiny, .rings = {&tiny, &other}, .takes_addend = takes_addend}, 2);
  require(!all.empty() && all.size() == file.jobs(), "each job has its operands");
  for (const auto& [ring, small, large, addend] : all) {
    check_coefficients(small, ring->n, ring->small_min, ring->small_max);
    check_coefficients(large, ring->n, 0, ring->q - 1);
    check_coefficients(addend, takes_addend ? ring->n : 0, 0, ring->q - 1);
  }
  return true;
} catch (const InputError& refusal) {
  require_clear(refusal, "in.json, ");
  return false;
}

std::vector<std::string> operand_seeds() {
  const std::string job = R"({"small": [-2, 0, 1.0, 2], "large": [0, 16, 1e1, 3])";
  std::string with_addend = "[" + job + R"(, "addend": [1, 2, 3, 4], "ring": null}])";
  with_addend.append(with_addend.size() % 2, '\n');
  return {with_addend, "[" + job + "}, " + job + R"(, "ring": " Tiny"},
           {"small": [0, 1, 1], "large": [8191, 0, 5], "ring": "other"}])"};
}

/// One of each family with polynomials, since each decodes keys and ciphertexts in its own way.
constexpr std::array families{"lightsaber",     "kyber512",  "mlkem512",
                              "ntruhps2048509", "sntrup653", "ntrulpr653"};

/// The first byte chooses the scheme.
bool run_kem_jobs(std::string_view input) try {
  if (input.empty()) return false;
  const pqvp_scheme& scheme =
      scheme_named(families.at(static_cast<unsigned char>(input[0]) % families.size()));
  const auto file = scratch_file("in.json", input.substr(1));
  for (const schemes::Job& job : schemes::read_jobs(file, {scheme, false})) {
    require(!job.empty(), "a job has an operation");
    for (const schemes::Request& request : job) {
      for (const unsigned field : schemes::named_fields(*scheme.kind)) {
        const std::size_t bytes = request.inputs[field].size();
        require(bytes == 0 || bytes == scheme.bytes[field], "an input has its scheme's length");
      }
    }
  }
  return true;
} catch (const InputError& refusal) {
  require_clear(refusal, "in.json, ");
  return false;
}

std::vector<std::string> kem_job_seeds() {
  const auto field = [](const std::string& name, std::size_t bytes, char digit) {
    return '"' + name + "\": \"" + std::string(2 * bytes, digit) + '"';
  };
  const std::string first(1, '\0');
  std::vector<std::string> all{
      first + "[{" + field("seed", 48, '7') + "}]",
      first + R"([{"operations": ["keygen"], )" + field("random", 96, 'a') + "}]"};
  for (std::size_t i = 0; i < families.size(); ++i) {
    const pqvp_kem& scheme = *pqvp_kem_by_name(families.at(i));
    const std::string start = static_cast<char>(i) + std::string(R"([{"operations": )");
    all.push_back(start + R"(["encaps"], )" + field("seed", 48, '0') + ", " +
                  field("pk", scheme.pk_bytes, 'F') + "}]");
    all.push_back(start + R"(["decaps"], )" + field("sk", scheme.sk_bytes, 'F') + ", " +
                  field("ct", scheme.ct_bytes, 'F') + "}]");
  }
  return all;
}

}  // namespace

const Target operands_target{"operands", run_operands, operand_seeds};
const Target kem_jobs_target{"kem_jobs", run_kem_jobs, kem_job_seeds};

}  // namespace pqvp::fuzz
