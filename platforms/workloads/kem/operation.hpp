#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "models/crypto/kem/kem.h"
#include "platforms/firmware/programs/kem/protocol.h"

namespace pqvp::kem {

using Bytes = std::vector<std::uint8_t>;
using Operation = pqvp_kem_operation;

/// In the order of pqvp_kem_operation.
inline constexpr std::array<std::string_view, 6> operation_names{
    "keygen", "encaps", "decaps", "pke_keygen", "pke_encrypt", "pke_decrypt"};

/// What an operation reads or writes; the rest is empty. Decryption's message is `ss`.
struct Values {
  Bytes pk, sk, ct, ss;
};

struct Field {
  const char* name;
  Bytes Values::* value;
  std::uint32_t pqvp_kem_buffers::* address;
  std::uint32_t pqvp_kem::* bytes;
};

inline constexpr std::array<Field, 4> fields{
    {{"pk", &Values::pk, &pqvp_kem_buffers::pk, &pqvp_kem::pk_bytes},
     {"sk", &Values::sk, &pqvp_kem_buffers::sk, &pqvp_kem::sk_bytes},
     {"ct", &Values::ct, &pqvp_kem_buffers::ct, &pqvp_kem::ct_bytes},
     {"ss", &Values::ss, &pqvp_kem_buffers::ss, &pqvp_kem::ss_bytes}}};

/// One operation for the firmware, with what the native code makes of it.
struct Request {
  Operation operation = PQVP_KEM_NO_OPERATION;
  Bytes random;  ///< all that it draws
  Values inputs;
  pqvp_kem_status status = PQVP_KEM_OK;
  Values outputs;  ///< empty unless the status is OK
};

}  // namespace pqvp::kem
