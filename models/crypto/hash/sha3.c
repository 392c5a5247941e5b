#include "models/crypto/hash/sha3.h"

#include "models/crypto/words.h"

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "the state is also read as bytes");

void pqvp_sponge_begin(pqvp_sponge* sponge, pqvp_hash_function function) {
  PQVP_UNROLL(25)
  for (size_t lane = 0; lane < 25; ++lane) sponge->state[lane] = 0;
  sponge->function = function;
  sponge->position = 0;
}

void pqvp_sponge_absorb(pqvp_sponge* sponge, const uint8_t* in, size_t bytes) {
  const size_t rate = pqvp_hash_rate(sponge->function);
  size_t at = sponge->position;
  while (bytes > 0) {
    if (at % 8 == 0 && bytes >= 8) {
      const size_t whole = (bytes < rate - at ? bytes : rate - at) & ~(size_t)7;
      uint64_t* lane = sponge->state + at / 8;
      for (const uint8_t* const end = in + whole; in != end; in += 8) {
        *lane++ ^= pqvp_load32(in) | (uint64_t)pqvp_load32(in + 4) << 32;
      }
      at += whole;
      bytes -= whole;
    } else {
      ((uint8_t*)sponge->state)[at++] ^= *in++;
      --bytes;
    }
    if (at == rate) {
      pqvp_keccak_f(sponge->state);
      at = 0;
    }
  }
  sponge->position = at;
}

void pqvp_sponge_finish(pqvp_sponge* sponge) {
  uint8_t* const state = (uint8_t*)sponge->state;
  const int is_shake = sponge->function == PQVP_SHAKE128 || sponge->function == PQVP_SHAKE256;
  state[sponge->position] ^= is_shake ? 0x1F : 0x06;
  state[pqvp_hash_rate(sponge->function) - 1] ^= 0x80;
  pqvp_keccak_f(sponge->state);
  sponge->position = 0;
}

void pqvp_sponge_squeeze(pqvp_sponge* sponge, uint8_t* out, size_t bytes) {
  const size_t rate = pqvp_hash_rate(sponge->function);
  size_t at = sponge->position;
  while (bytes > 0) {
    if (at == rate) {
      pqvp_keccak_f(sponge->state);
      at = 0;
    }
    if (at % 8 == 0 && bytes >= 8) {
      const size_t whole = (bytes < rate - at ? bytes : rate - at) & ~(size_t)7;
      const uint64_t* lane = sponge->state + at / 8;
      for (const uint8_t* const end = out + whole; out != end; out += 8) {
        const uint64_t value = *lane++;
        pqvp_store32(out, (uint32_t)value);
        pqvp_store32(out + 4, (uint32_t)(value >> 32));
      }
      at += whole;
      bytes -= whole;
    } else {
      *out++ = ((const uint8_t*)sponge->state)[at++];
      --bytes;
    }
  }
  sponge->position = at;
}

void pqvp_hash(pqvp_hash_function function, uint8_t* out, size_t out_bytes, const uint8_t* in,
               size_t in_bytes) {
  pqvp_sponge sponge;
  pqvp_sponge_begin(&sponge, function);
  pqvp_sponge_absorb(&sponge, in, in_bytes);
  pqvp_sponge_finish(&sponge);
  pqvp_sponge_squeeze(&sponge, out, out_bytes);
}

void pqvp_sha3(uint8_t* out, size_t out_bytes, const uint8_t* in, size_t in_bytes) {
  uint64_t lanes[25] = {0};
  uint8_t* const state = (uint8_t*)lanes;
  const size_t rate = sizeof lanes - 2 * out_bytes;
  for (; in_bytes >= rate; in_bytes -= rate) {
    for (size_t i = 0; i < rate / 8; ++i, in += 8) {
      lanes[i] ^= pqvp_load32(in) | (uint64_t)pqvp_load32(in + 4) << 32;
    }
    pqvp_keccak_f(lanes);
  }
  for (size_t i = 0; i < in_bytes; ++i) state[i] ^= in[i];
  state[in_bytes] ^= 0x06;
  state[rate - 1] ^= 0x80;
  pqvp_keccak_f(lanes);
  for (size_t i = 0; i < out_bytes; ++i) out[i] = state[i];
}
