#pragma once

#include <filesystem>

#include "models/kernel/random.hpp"
#include "platforms/workloads/schemes/native.hpp"

namespace pqvp::schemes {

/// The operations of one job, in order.
using Job = std::vector<Request>;

/// Which bit of a ciphertext is flipped before it is decapsulated.
enum class Corruption : std::uint8_t { none, first, last, random };

/// Jobs on seeded inputs. A job's keys and ciphertext depend only on the seed and its number.
class SeededJobs {
 public:
  /// The firmware runs `wanted`, from first to last; the host alone runs what leads up to them.
  SeededJobs(NativeScheme native, std::pair<Operation, Operation> wanted, Corruption corruption,
             std::uint64_t seed);

  Job next();

 private:
  void corrupt(Bytes& ciphertext);

  NativeScheme native_;
  std::pair<Operation, Operation> wanted_;
  Corruption corruption_;
  Random seeds_;
  Random bits_;
};

/// The jobs of a JSON file, as docs/kem.md describes it. Throws an InputError for the key `input`.
std::vector<Job> read_jobs(const std::filesystem::path& file, const NativeScheme& native);

}  // namespace pqvp::schemes
