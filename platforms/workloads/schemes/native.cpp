#include "platforms/workloads/schemes/native.hpp"

#include <algorithm>
#include <optional>

#include "platforms/workloads/plain_sponge.hpp"
#include "platforms/workloads/schemes/plain_scloud.hpp"

namespace pqvp::schemes {
namespace {

void draw_from(void* randomness, std::uint8_t* out, std::size_t bytes) {
  static_cast<Randomness*>(randomness)->draw(out, bytes);
}

using Sponge = std::optional<PlainSponge>;

void squeeze(void* sponge, std::uint8_t* out, std::size_t bytes) {
  std::ranges::copy(static_cast<Sponge*>(sponge)->value().take(bytes), out);
}

void hash(void* sponge, pqvp_hash_function function, std::uint8_t* out, std::size_t out_bytes,
          const std::uint8_t* in, std::size_t in_bytes) {
  static_cast<Sponge*>(sponge)->emplace(function, std::span(in, in_bytes));
  squeeze(sponge, out, out_bytes);
}

}  // namespace

Randomness Randomness::seeded(const Bytes& seed) {
  Randomness randomness;
  pqvp_drbg_seed(&randomness.generator_, seed.data());
  return randomness;
}

Randomness Randomness::given(Bytes bytes) {
  Randomness randomness;
  randomness.given_ = std::move(bytes);
  return randomness;
}

void Randomness::draw(std::uint8_t* out, std::size_t bytes) {
  if (used_ + bytes <= given_.size()) {
    std::copy_n(given_.data() + used_, bytes, out);
  } else {
    pqvp_drbg_draw(&generator_, out, bytes);
  }
  used_ += bytes;
  drawn_.insert(drawn_.end(), out, out + bytes);
}

unsigned NativeScheme::compute(Operation operation, FieldValues& values,
                               Randomness& randomness) const {
  if (std::string_view(scheme_.name).starts_with("scloud")) {
    values = plain_scloud(scheme_, operation, values, [&](std::size_t count) {
      Bytes bytes(count);
      randomness.draw(bytes.data(), count);
      return bytes;
    });
    return 0;
  }
  Sponge sponge;
  pqvp_backends with{.random = {&randomness, draw_from}, .hash = {&sponge, hash, squeeze}};
  if (!offloaded_) with.product = pqvp_ring_products();
  const pqvp_fields fields = fields_of(values);
  return scheme_.kind->run(scheme_.code, operation, &with, &fields);
}

Request NativeScheme::run(Operation operation, FieldValues& known, Randomness& randomness) const {
  const pqvp_operation& does = scheme_.kind->operations[operation];
  Request request{.operation = operation};
  for (const unsigned field : fields_in(does.inputs)) request.inputs[field] = known[field];
  FieldValues values = request.inputs;
  for (const unsigned field : fields_in(does.outputs)) values[field].resize(scheme_.bytes[field]);
  request.refused = compute(operation, values, randomness);
  request.inputs[PQVP_RANDOM] = randomness.take_drawn();
  if (request.refused != 0) return request;
  for (const unsigned field : fields_in(does.outputs))
    known[field] = request.outputs[field] = values[field];
  return request;
}

}  // namespace pqvp::schemes
