#pragma once

#include "models/accelerators/multiplier.hpp"

class Schoolbook : public pqvp::Multiplier {
 public:
  Schoolbook(const pqvp_ring& ring, std::uint32_t lanes)
      : Multiplier({.ring = &ring, .rings = {&ring}}), n_(ring.n), lanes_(lanes) {}

  pqvp::CoreDescription describe() const override {
    pqvp::CoreDescription core{.design = 0x100};
    core.streams[pqvp::small_stream] = {.operand = "small", .word_bytes = 1};
    core.streams[pqvp::large_stream] = {.operand = "large", .word_bytes = 2};
    core.streams[pqvp::output_stream] = {.operand = "product", .word_bytes = 2};
    return core;
  }

  pqvp::Process run(pqvp::Job job) override {
    using namespace pqvp;
    if (const JobError error = refusal(job); error != JobError::none) {
      co_yield load(one_cycle);
      co_return error;
    }
    co_yield load(Cycles{n_}).taking(small_stream, n_).taking(large_stream, n_);
    if (!multiply(job)) co_return JobError::operand;
    co_yield compute(Cycles{n_ * ceil_div(n_, lanes_)});
    co_yield output(Cycles{n_}).giving(n_);
    co_return JobError::none;
  }

  pqvp::Process zeroize() override {
    wipe();
    co_yield pqvp::load(pqvp::Cycles{n_});
    co_return pqvp::JobError::none;
  }

 private:
  std::uint32_t n_;
  std::uint32_t lanes_;
};
