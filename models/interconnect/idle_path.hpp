#pragma once

#include "models/kernel/cycles.hpp"

/// The time that an access takes through an interconnect with no other master, in its cycles. LT
/// takes its timing from here, and AT adds only waits to it.
namespace pqvp::idle_path {

/// A request passes one register, and so does its response.
inline constexpr Cycles request_register = one_cycle;
inline constexpr Cycles response_register = one_cycle;
inline constexpr Cycles transit = request_register + response_register;
/// What an access of one beat costs beyond its target's latency.
inline constexpr Cycles single_beat = transit + one_cycle;

/// When a request that is valid in `valid` reaches its target: a write with its last beat.
constexpr Cycles arrival(Cycles valid, bool write, Cycles beats) {
  return valid + (write ? beats - one_cycle : Cycles{}) + request_register;
}

}  // namespace pqvp::idle_path
