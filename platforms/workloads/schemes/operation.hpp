#pragma once

#include "models/accelerators/schemes.hpp"

namespace pqvp::schemes {

using Bytes = std::vector<std::uint8_t>;
/// Its place among the operations of its scheme's kind.
using Operation = unsigned;

/// One operation for the firmware, with what the native code makes of it.
struct Request {
  Operation operation = 0;
  FieldValues inputs;
  unsigned refused = 0;  ///< the field that fails an input check, if any
  FieldValues outputs;   ///< empty if one does
  unsigned rounds = 0;   ///< that a signature took
};

/// The operations of one job, in order.
using Job = std::vector<Request>;

inline std::size_t longest_input(const Job& job, unsigned field) {
  std::size_t bytes = 0;
  for (const Request& request : job) bytes = std::max(bytes, request.inputs[field].size());
  return bytes;
}

inline bool signs(const pqvp_scheme_kind& kind) { return &kind == &pqvp_signatures; }

/// A kind's fields, but for the random one.
inline std::vector<unsigned> named_fields(const pqvp_scheme_kind& kind) {
  std::vector<unsigned> fields;
  for (unsigned field = 1; field < PQVP_FIELDS && kind.fields[field] != nullptr; ++field) {
    fields.push_back(field);
  }
  return fields;
}

/// Those that a job runs unless it is told otherwise: the first, and all that build on it.
inline std::vector<std::string> usual_operations(const pqvp_scheme_kind& kind) {
  std::vector<std::string> names{kind.operations[0].name};
  while (names.size() < PQVP_OPERATIONS && kind.operations[names.size()].needs_last) {
    names.emplace_back(kind.operations[names.size()].name);
  }
  return names;
}

/// Those that a core's plain jobs, or a file of jobs, may have.
inline std::vector<std::string> plain_operations(const pqvp_scheme_kind& kind) {
  std::vector<std::string> names;
  while (names.size() < kind.plain) names.emplace_back(kind.operations[names.size()].name);
  return names;
}

inline bool reads(const pqvp_operation& operation, unsigned field) {
  return (operation.inputs >> field & 1U) != 0;
}

}  // namespace pqvp::schemes
