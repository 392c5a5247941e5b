#include "platforms/workloads/kem/native.hpp"

#include <algorithm>
#include <optional>

#include "platforms/workloads/kem/plain_scloud.hpp"
#include "platforms/workloads/plain_sponge.hpp"

namespace pqvp::kem {
namespace {

void draw_from(void* randomness, std::uint8_t* out, std::size_t bytes) {
  static_cast<Randomness*>(randomness)->draw(out, bytes);
}

void multiply(void* /*context*/, const pqvp_ring* ring, std::uint16_t* sum,
              const std::int8_t* const* small, const std::uint16_t* const* large,
              std::size_t terms) {
  for (std::size_t t = 0; t < terms; ++t) pqvp_ring_multiply(ring, sum, small[t], large[t], t != 0);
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

void NativeScheme::compute(Request& request, Randomness& randomness) const {
  const Values& in = request.inputs;
  if (kem_.family == PQVP_FAMILY_SCLOUD) {
    request.outputs = plain_scloud(kem_, request.operation, in, [&](std::size_t count) {
      Bytes bytes(count);
      randomness.draw(bytes.data(), count);
      return bytes;
    });
    return;
  }
  Sponge sponge;
  pqvp_backends with{.random = {&randomness, draw_from}, .hash = {&sponge, hash, squeeze}};
  if (!offloaded_) with.product.multiply = multiply;

  Values& out = request.outputs;
  if (request.operation == PQVP_KEM_KEYGEN) {
    out = {.pk = Bytes(kem_.pk_bytes), .sk = Bytes(kem_.sk_bytes)};
    request.status = kem_.keygen(&kem_, &with, out.pk.data(), out.sk.data());
  } else if (request.operation == PQVP_KEM_ENCAPS) {
    out = {.ct = Bytes(kem_.ct_bytes), .ss = Bytes(kem_.ss_bytes)};
    request.status = kem_.encaps(&kem_, &with, out.ct.data(), out.ss.data(), in.pk.data());
  } else {
    out = {.ss = Bytes(kem_.ss_bytes)};
    request.status = kem_.decaps(&kem_, &with, out.ss.data(), in.ct.data(), in.sk.data());
  }
}

Request NativeScheme::run(Operation operation, Values& known, Randomness& randomness) const {
  Request request{.operation = operation};
  if (operation == PQVP_KEM_ENCAPS || operation == PQVP_KEM_PKE_ENCRYPT) {
    request.inputs.pk = known.pk;
  } else if (operation == PQVP_KEM_DECAPS || operation == PQVP_KEM_PKE_DECRYPT) {
    request.inputs = {.sk = known.sk, .ct = known.ct};
  }
  compute(request, randomness);
  request.random = randomness.take_drawn();
  if (request.status != PQVP_KEM_OK) request.outputs = {};
  for (const Field& field : fields) {
    const Bytes& made = request.outputs.*field.value;
    if (!made.empty()) known.*field.value = made;
  }
  return request;
}

}  // namespace pqvp::kem
