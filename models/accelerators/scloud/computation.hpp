#pragma once

#include "models/accelerators/scloud/work.hpp"
#include "models/kernel/cycles.hpp"

namespace pqvp::scloud {

/// An operation's compute phase: the stages of pqvp_scloud_control, one after another.
struct Computation {
  Cycles cycles;
  Events events{};
};

/// `draws` is the number of steps that the constant-weight sampler needs for this job's seed.
Computation computation_of(const Level& level, Operation operation, std::uint32_t multipliers,
                           std::uint32_t draws);

}  // namespace pqvp::scloud
