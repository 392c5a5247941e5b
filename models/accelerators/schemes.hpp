#pragma once

#include <algorithm>
#include <array>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "models/accelerators/services.h"
#include "models/crypto/schemes/table.h"
#include "models/kernel/input_error.hpp"

namespace pqvp {

/// Those of the table, by id.
inline const std::vector<pqvp_scheme>& all_schemes() {
  static const auto schemes = [] {
    std::vector<pqvp_scheme> rows(pqvp_scheme_count());
    for (std::size_t id = 0; id < rows.size(); ++id) rows[id] = pqvp_scheme_at(id);
    return rows;
  }();
  return schemes;
}

inline const pqvp_scheme& scheme_named(std::string_view name) {
  for (const pqvp_scheme& scheme : all_schemes()) {
    if (scheme.name == name) return scheme;
  }
  throw InputError(
      "", std::string(name) + " is no scheme; pqvp list kem and pqvp list signature have them");
}

/// The fields of an operation's `inputs` or `outputs`, in order.
inline std::vector<unsigned> fields_in(unsigned bits) {
  std::vector<unsigned> fields;
  for (unsigned field = 0; field < PQVP_FIELDS; ++field) {
    if ((bits >> field & 1U) != 0) fields.push_back(field);
  }
  return fields;
}

/// By field. Those that an operation neither reads nor writes are empty.
using FieldValues = std::array<std::vector<std::uint8_t>, PQVP_FIELDS>;

inline pqvp_fields fields_of(FieldValues& values) {
  pqvp_fields fields{};
  for (std::size_t field = 0; field < values.size(); ++field) {
    fields.data[field] = values[field].data();
    fields.bytes[field] = static_cast<std::uint32_t>(values[field].size());
  }
  return fields;
}

/// For a core's model: an operation's outputs in order, from a job's inputs. None if it refuses
/// one.
inline std::vector<std::vector<std::uint8_t>> outputs_of(
    const pqvp_scheme& scheme, unsigned operation,
    std::span<const std::span<const std::uint8_t>> inputs) {
  if (operation >= scheme.operations) throw std::out_of_range("a scheme has no such operation");
  const pqvp_operation& does = scheme.kind->operations[operation];
  FieldValues values;
  for (auto input = inputs.begin(); const unsigned field : fields_in(does.inputs)) {
    values[field].assign(input->begin(), input->end());
    ++input;
  }
  for (const unsigned field : fields_in(does.outputs)) values[field].resize(scheme.bytes[field]);
  const auto draw = [](void* context, std::uint8_t* out, std::size_t bytes) {
    auto& pool = *static_cast<std::span<const std::uint8_t>*>(context);
    const std::size_t held = std::min(bytes, pool.size());
    std::fill(std::copy_n(pool.begin(), held, out), out + bytes, 0);
    pool = pool.subspan(held);
  };
  std::span<const std::uint8_t> pool = values[PQVP_RANDOM];
  const pqvp_backends with{.random = {&pool, draw}, .product = pqvp_ring_products()};
  const pqvp_fields fields = fields_of(values);
  std::vector<std::vector<std::uint8_t>> outputs;
  if (scheme.kind->run(scheme.code, operation, &with, &fields) != 0) return outputs;
  for (const unsigned field : fields_in(does.outputs)) outputs.push_back(std::move(values[field]));
  return outputs;
}

/// The descriptor of a core that runs these schemes. The first is its usual one.
inline pqvp_scheme_service scheme_service(std::initializer_list<std::string_view> names,
                                          std::string_view driver = "") {
  pqvp_scheme_service service{.usual_scheme = scheme_named(*names.begin()).id};
  for (const std::string_view name : names) service.schemes |= pqvp_bit(scheme_named(name).id);
  driver.copy(service.driver, sizeof service.driver - 1);
  return service;
}

}  // namespace pqvp
