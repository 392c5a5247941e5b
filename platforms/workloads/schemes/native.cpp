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

Bytes Randomness::take_drawn(std::size_t least) {
  if (drawn_.size() < least) {
    Bytes rest(least - drawn_.size());
    draw(rest.data(), rest.size());
  }
  return std::exchange(drawn_, {});
}

void NativeScheme::compute(Request& request, FieldValues& values, Randomness& randomness) const {
  if (std::string_view(scheme_.name).starts_with("scloud")) {
    values = plain_scloud(scheme_, request.operation, values, [&](std::size_t count) {
      Bytes bytes(count);
      randomness.draw(bytes.data(), count);
      return bytes;
    });
    return;
  }
  Sponge sponge;
  pqvp_backends with{.random = {&randomness, draw_from},
                     .hash = {&sponge, hash, squeeze},
                     .rounds = &request.rounds};
  if (!offloaded_) with.product = pqvp_ring_products();
  const pqvp_fields fields = fields_of(values);
  request.refused = scheme_.kind->run(scheme_.code, request.operation, &with, &fields);
}

Request NativeScheme::run(Operation operation, FieldValues& known, Randomness& randomness) const {
  const pqvp_operation& does = scheme_.kind->operations[operation];
  Request request{.operation = operation};
  for (const unsigned field : fields_in(does.inputs)) request.inputs[field] = known[field];
  FieldValues values = request.inputs;
  for (const unsigned field : fields_in(does.outputs)) values[field].resize(scheme_.bytes[field]);
  compute(request, values, randomness);
  // A core is given its random bytes even with a key that the scheme refuses before it draws.
  std::size_t named = 0;
  for (const pqvp_draw& draw : scheme_.draws) named += draw.operation == operation ? draw.bytes : 0;
  request.inputs[PQVP_RANDOM] = randomness.take_drawn(request.refused != 0 ? named : 0);
  if (request.refused != 0) return request;
  for (const unsigned field : fields_in(does.outputs))
    known[field] = request.outputs[field] = values[field];
  return request;
}

}  // namespace pqvp::schemes
