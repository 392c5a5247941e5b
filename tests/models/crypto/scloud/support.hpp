#pragma once

#include <algorithm>
#include <cstdint>
#include <random>
#include <span>
#include <string>
#include <vector>

#include "models/crypto/scloud/scloud.h"

namespace pqvp::scloud_test {

using Bytes = std::vector<std::uint8_t>;
using Entries = std::vector<std::uint16_t>;

inline Bytes from_hex(const std::string& text) {
  Bytes bytes;
  for (std::size_t i = 0; i < text.size(); i += 2) {
    bytes.push_back(static_cast<std::uint8_t>(std::stoi(text.substr(i, 2), nullptr, 16)));
  }
  return bytes;
}

inline Bytes sha3(std::span<const std::uint8_t> bytes) {
  Bytes digest(32);
  pqvp_hash(PQVP_SHA3_256, digest.data(), digest.size(), bytes.data(), bytes.size());
  return digest;
}

inline Bytes random_bytes(std::mt19937& random, std::size_t count) {
  Bytes bytes(count);
  std::ranges::generate(bytes, [&] { return static_cast<std::uint8_t>(random()); });
  return bytes;
}

inline Entries encode(const pqvp_scloud_level& level, const Bytes& message) {
  Entries matrix(std::size_t{level.mbar} * level.nbar, 0xFFFF);
  pqvp_scloud_encode(&level, matrix.data(), message.data());
  return matrix;
}

inline Bytes decode(const pqvp_scloud_level& level, const Entries& matrix) {
  Bytes message(level.message_bytes);
  pqvp_scloud_decode(&level, message.data(), matrix.data());
  return message;
}

}  // namespace pqvp::scloud_test
