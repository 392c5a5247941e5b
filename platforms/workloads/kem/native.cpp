#include "platforms/workloads/kem/native.hpp"

#include <algorithm>

#include "models/crypto/scloud/scloud.h"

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

void squeeze(void* sponge, std::uint8_t* out, std::size_t bytes) {
  pqvp_sponge_squeeze(static_cast<pqvp_sponge*>(sponge), out, bytes);
}

void hash(void* context, pqvp_hash_function function, std::uint8_t* out, std::size_t out_bytes,
          const std::uint8_t* in, std::size_t in_bytes) {
  auto* const sponge = static_cast<pqvp_sponge*>(context);
  pqvp_sponge_begin(sponge, function);
  pqvp_sponge_absorb(sponge, in, in_bytes);
  pqvp_sponge_finish(sponge);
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
  pqvp_sponge sponge;
  pqvp_backends with{.random = {&randomness, draw_from}};
  if (!offloaded_) with.product.multiply = multiply;
  // Scloud+ has no products, and its core's model shares the route that has no back end.
  if (offloaded_ && kem_.family == PQVP_FAMILY_SCLOUD) with.hash = {&sponge, hash, squeeze};

  const Values& in = request.inputs;
  const auto output = [&](Bytes Values::* field, std::size_t bytes) {
    (request.outputs.*field).resize(bytes);
    return (request.outputs.*field).data();
  };
  const auto drawn = [&](std::size_t count) {
    Bytes bytes(count);
    randomness.draw(bytes.data(), count);
    return bytes;
  };
  const auto pk = [&] { return output(&Values::pk, kem_.pk_bytes); };
  const auto ct = [&] { return output(&Values::ct, kem_.ct_bytes); };
  const auto ss = [&] { return output(&Values::ss, kem_.ss_bytes); };
  const auto* const level = static_cast<const pqvp_scloud_level*>(kem_.parameters);

  switch (request.operation) {
    case PQVP_KEM_KEYGEN:
      request.status = kem_.keygen(&kem_, &with, pk(), output(&Values::sk, kem_.sk_bytes));
      break;
    case PQVP_KEM_ENCAPS:
      request.status = kem_.encaps(&kem_, &with, ct(), ss(), in.pk.data());
      break;
    case PQVP_KEM_DECAPS:
      request.status = kem_.decaps(&kem_, &with, ss(), in.ct.data(), in.sk.data());
      break;
    case PQVP_KEM_PKE_KEYGEN:
      pqvp_scloud_pke_keygen(level, pk(), output(&Values::sk, level->pke_sk_bytes),
                             drawn(PQVP_SCLOUD_SEED_BYTES).data(), nullptr);
      break;
    case PQVP_KEM_PKE_ENCRYPT: {
      const Bytes message = drawn(kem_.ss_bytes);
      const Bytes coins = drawn(PQVP_SCLOUD_SEED_BYTES);
      pqvp_scloud_pke_encrypt(level, ct(), in.pk.data(), message.data(), coins.data(), nullptr);
      break;
    }
    default:
      pqvp_scloud_pke_decrypt(level, ss(), in.sk.data(), in.ct.data());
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
