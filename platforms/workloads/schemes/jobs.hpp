#pragma once

#include <filesystem>

#include "models/kernel/random.hpp"
#include "platforms/workloads/schemes/signing.hpp"

namespace pqvp::schemes {

/// Which bit of a ciphertext or a signature is flipped on its way.
enum class Corruption : std::uint8_t { none, first, last, random };

/// Jobs on seeded inputs. A job's keys and message depend only on the seed and its number.
class SeededJobs {
 public:
  /// The firmware runs `wanted`, from first to last; the host alone runs what leads up to them.
  SeededJobs(NativeScheme native, std::pair<Operation, Operation> wanted, Corruption corruption,
             const SigningOptions& signing, std::uint64_t seed);

  Job next();

 private:
  void corrupt(Bytes& sent);
  /// Gives the message's framing, and puts the message in `known`.
  Framing draw_message(FieldValues& known);

  NativeScheme native_;
  std::pair<Operation, Operation> wanted_;
  Corruption corruption_;
  SigningOptions signing_;
  Random seeds_;
  Random bits_;
  Random messages_;
  Random contexts_;
};

Bytes random_bytes(Random& random, std::size_t count);

/// The jobs of a JSON file, as docs/firmware/known-answers.md describes it. Throws an InputError
/// for the key `input`.
std::vector<Job> read_jobs(const std::filesystem::path& file, const NativeScheme& native);

}  // namespace pqvp::schemes
