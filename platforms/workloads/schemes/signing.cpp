#include "platforms/workloads/schemes/signing.hpp"

#include "models/crypto/mldsa/message.h"
#include "models/crypto/mldsa/mldsa.h"

namespace pqvp::schemes {

std::vector<std::string> prehash_names() {
  std::vector<std::string> names;
  for (const pqvp_prehash& each : pqvp_prehashes) names.emplace_back(each.name);
  return names;
}

Bytes Framing::formatted(const NativeScheme& native, const Bytes& message, Job& job) const {
  if (is_internal) return message;
  if (prehash != 0) {
    FieldValues values;
    values[PQVP_MESSAGE] = message;
    values[PQVP_FUNCTION] = {prehash};
    Randomness unused;
    job.push_back(native.run(PQVP_PREHASH, values, unused));
    job.back().outputs[PQVP_DIGEST].resize(pqvp_prehashes[prehash].digest_bytes);
  }
  const Bytes& body = prehash != 0 ? job.back().outputs[PQVP_DIGEST] : message;
  Bytes whole(PQVP_LONGEST_HEADER);
  whole.resize(pqvp_mldsa_header(whole.data(), prehash, context.data(), context.size()));
  whole.insert(whole.end(), body.begin(), body.end());
  return whole;
}

Job Framing::run(const NativeScheme& native, Operation operation, FieldValues& known,
                 Randomness& randomness) const {
  const pqvp_scheme_kind& kind = *native.scheme().kind;
  if (!signs(kind) || !reads(kind.operations[operation], PQVP_MESSAGE)) {
    return {native.run(operation, known, randomness)};
  }
  Job job;
  Bytes message = std::exchange(known[PQVP_MESSAGE], formatted(native, known[PQVP_MESSAGE], job));
  job.push_back(native.run(operation, known, randomness));
  known[PQVP_MESSAGE] = std::move(message);
  return job;
}

Bytes Framing::mu(const NativeScheme& native, const FieldValues& known) const {
  Job elsewhere;
  const Bytes message = formatted(native, known[PQVP_MESSAGE], elsewhere);
  const pqvp_backends software{};
  Bytes mu(PQVP_MLDSA_MU_BYTES);
  pqvp_mldsa_mu(static_cast<const pqvp_mldsa*>(native.scheme().code), &software, mu.data(),
                known[PQVP_PK].data(), message.data(), message.size());
  return mu;
}

void SigningOptions::declare(Parameters& p) {
  p.size("message_bytes", message_bytes, {0, longest_message}, "Of each message.");
  p.size("context_bytes", context_bytes, {0, PQVP_LONGEST_CONTEXT}, "Of each message's context.");
  p.choice("prehash", prehash, prehash_names(),
           "HashML-DSA's function, with which the CPU hashes a message before it is signed or "
           "verified.");
  p.boolean("deterministic", deterministic,
            "Whether signing takes zeros in place of random bytes; false is hedged signing.");
  p.boolean(
      "external_mu", external_mu,
      "Whether the host hashes the message to mu, in no time, and the platform gets only that.");
}

const char* SigningOptions::changed() const {
  if (message_bytes != SigningOptions{}.message_bytes) return "message_bytes";
  if (context_bytes != 0) return "context_bytes";
  if (prehash != Prehash{}) return "prehash";
  if (external_mu) return "external_mu";
  return deterministic ? "deterministic" : nullptr;
}

}  // namespace pqvp::schemes
