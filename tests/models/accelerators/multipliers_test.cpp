// What every multiplier must do, at every fidelity, when it is driven directly.

#include <map>
#include <set>

#include "models/accelerators/copma/copma.hpp"
#include "models/accelerators/lfsr/lfsr.hpp"
#include "models/accelerators/ntt/ntt.hpp"
#include "models/accelerators/small/small.hpp"
#include "models/accelerators/xnet/xnet.hpp"
#include "models/crypto/schoolbook.h"
#include "platforms/firmware/drivers/pqvp_multiplier.h"
#include "platforms/workloads/operands.hpp"
#include "tests/support/rig.hpp"

namespace pqvp::test {
namespace {

using Polynomial = std::vector<std::uint16_t>;

struct Design {
  std::string name;
  Rigs::CoreFactory make;
  std::uint32_t bus_width = 64;
};

void PrintTo(const Design& design, std::ostream* out) { *out << design.name; }

template <typename Model>
Design design(std::string name, const typename Model::Config& config, std::uint32_t width = 64) {
  return {std::move(name), [config] { return std::make_unique<Model>(config); }, width};
}

/// One multiplier behind the driver.
class User {
 public:
  explicit User(const Session& session)
      : session_(session), traits_(session.core.services().product) {}

  [[nodiscard]] const pqvp_product_service& traits() const { return traits_; }
  [[nodiscard]] const pqvp_ring& ring() const { return *pqvp_ring_by_id(traits_.usual_ring); }

  Operands with_addend(Operands operands) {
    if (traits_.takes_addend) operands.addend = random_operands(ring(), random_).large;
    return operands;
  }
  Operands draw() { return with_addend(random_operands(ring(), random_)); }
  Operands extreme(int kind) { return with_addend(extreme_operands(ring(), random_, kind)); }
  [[nodiscard]] Operands zeros() const {
    return {&ring(), std::vector<std::int8_t>(ring().n), Polynomial(ring().n),
            Polynomial(traits_.takes_addend ? ring().n : 0)};
  }

  /// Stores the operands, and fills the product's buffer with `untouched`.
  [[nodiscard]] pqvp_job place(const Operands& operands, std::uint32_t flags = 0) const {
    Bytes bytes(pqvp_small_bytes(&ring()));
    pqvp_store_small(&ring(), bytes.data(), operands.small.data());
    session_.store(at.small, bytes);
    store(at.large, operands.large);
    if (traits_.takes_addend) store(at.addend, operands.addend);
    session_.store(at.product, untouched());
    return pqvp_multiply_job(session_.driver, &ring(), at, flags);
  }

  [[nodiscard]] pqvp_status run(const pqvp_job& job) const {
    return pqvp_run(session_.driver, &job);
  }

  [[nodiscard]] Polynomial product() const {
    Polynomial result(ring().n);
    pqvp_load_product(session_.driver, &ring(), result.data(), product_bytes().data());
    return result;
  }

  /// Runs a job and checks it against schoolbook. `before` is the sum so far. Gives the new one.
  Polynomial expect_right(const Operands& operands, std::uint32_t flags = 0,
                          const Polynomial& before = {}) {
    Polynomial sum = traits_.takes_addend ? operands.addend : before;
    sum.resize(ring().n);
    pqvp_ring_schoolbook(&ring(), sum.data(), operands.small.data(), operands.large.data(), true);
    EXPECT_EQ(run(place(operands, flags)), PQVP_OK) << session_.at();
    if ((flags & PQVP_KEEP) == 0) {
      EXPECT_EQ(product(), sum) << session_.at();
    }
    return sum;
  }

  /// The job writes nothing, and the next one is right.
  void expect_error(const pqvp_job& job, pqvp_status error) {
    EXPECT_EQ(run(job), error) << session_.at();
    EXPECT_EQ(product_bytes(), untouched()) << session_.at();
    expect_right(draw());
  }

 private:
  // Unaligned, and the large operand crosses a 4 KiB boundary.
  static constexpr pqvp_operands at{ram_base + 1, ram_base + 0x1F83, ram_base + 0x4002,
                                    ram_base + 0x6005};

  void store(std::uint32_t address, const Polynomial& polynomial) const {
    Bytes bytes(pqvp_large_bytes(&ring()));
    pqvp_store_operand(session_.driver, &ring(), bytes.data(), polynomial.data());
    session_.store(address, bytes);
  }
  [[nodiscard]] Bytes untouched() const {
    Bytes bytes(pqvp_large_bytes(&ring()), 0xEE);
    return bytes;
  }
  [[nodiscard]] Bytes product_bytes() const {
    return session_.load(at.product, pqvp_large_bytes(&ring()));
  }

  const Session& session_;
  pqvp_product_service traits_;
  Random random_{1, "multipliers"};
};

class Multipliers : public testing::TestWithParam<Design> {
 protected:
  static RigConfig config() { return {.bus = {.width = GetParam().bus_width}}; }

  static void at_each_fidelity(const std::function<void(User&, const Session&)>& program) {
    Rigs rigs;
    rigs.add_each_fidelity(config(), GetParam().make, [&](const Session& session) {
      User user(session);
      program(user, session);
    });
    rigs.run();
  }
};

TEST_P(Multipliers, TheTopPowerTimesXWrapsToMinusOne) {
  at_each_fidelity([](User& user, const Session& session) {
    Operands operands = user.zeros();
    operands.small.back() = 1;
    operands.large[1] = 1;
    EXPECT_EQ(user.run(user.place(operands)), PQVP_OK);
    Polynomial expected(user.ring().n);
    expected[0] = user.ring().q - 1;
    EXPECT_EQ(user.product(), expected) << session.at();
  });
}

TEST_P(Multipliers, EverySmallValueScalesByItself) {
  at_each_fidelity([](User& user, const Session& session) {
    const pqvp_ring& ring = user.ring();
    for (std::int8_t value = ring.small_min; value <= ring.small_max; ++value) {
      Operands operands = user.zeros();
      operands.small[0] = value;
      operands.large[5] = 7;
      EXPECT_EQ(user.run(user.place(operands)), PQVP_OK);
      Polynomial expected(ring.n);
      expected[5] = (ring.q + (7 * value)) % ring.q;
      EXPECT_EQ(user.product(), expected) << int{value} << ' ' << session.at();
    }
  });
}

TEST_P(Multipliers, ACoefficientOutOfRangeIsAnErrorAndNeverAProduct) {
  at_each_fidelity([](User& user, const Session&) {
    const pqvp_ring& ring = user.ring();
    for (const int place : {0, 101, ring.n - 1}) {
      for (const int value : {ring.small_max + 1, ring.small_min - 1, 16, 127, -128}) {
        Operands operands = user.draw();
        operands.small[place] = static_cast<std::int8_t>(value);
        if (pqvp_small_is_binary(&ring)) break;  // every bit is a coefficient
        user.expect_error(user.place(operands), PQVP_ERROR_OPERAND);
      }
      Operands operands = user.draw();
      operands.large[place] = ring.q;
      if (pqvp_ring_q_is_prime(&ring)) {
        user.expect_error(user.place(operands), PQVP_ERROR_OPERAND);
      } else {
        user.expect_right(operands);
      }
    }
  });
}

TEST_P(Multipliers, RefuseCommandsAndLengthsThatTheyCannotDo) {
  at_each_fidelity([](User& user, const Session&) {
    const auto spoiled = [&](const std::function<void(pqvp_job&)>& spoil) {
      pqvp_job job = user.place(user.draw());
      spoil(job);
      return job;
    };
    for (std::uint32_t id = 0; id <= pqvp_ring_count() + 1; ++id) {
      if ((user.traits().rings & pqvp_bit(id)) != 0) continue;
      EXPECT_EQ(user.run(spoiled([&](auto& job) { job.command = id << 8U; })), PQVP_ERROR_COMMAND)
          << "ring " << id;
    }
    user.expect_error(spoiled([](auto& job) { job.command |= 1U << 31U; }), PQVP_ERROR_COMMAND);
    user.expect_error(spoiled([](auto& job) { --job.in[0].bytes; }), PQVP_ERROR_LENGTH);
    user.expect_error(spoiled([](auto& job) { ++job.in[1].bytes; }), PQVP_ERROR_LENGTH);
    user.expect_error(spoiled([](auto& job) { ++job.in[2].bytes; }), PQVP_ERROR_LENGTH);
    user.expect_error(spoiled([](auto& job) { job.out.bytes = 0; }), PQVP_ERROR_LENGTH);
  });
}

TEST_P(Multipliers, AccumulateOnlyOntoAResultThatTheyHold) {
  at_each_fidelity([](User& user, const Session& session) {
    const std::uint32_t longest = user.traits().longest_sum;
    if (longest == 1) {
      user.expect_error(user.place(user.draw(), PQVP_ACCUMULATE), PQVP_ERROR_COMMAND);
      user.expect_error(user.place(user.draw(), PQVP_KEEP), PQVP_ERROR_COMMAND);
      return;
    }
    user.expect_error(user.place(user.draw(), PQVP_ACCUMULATE), PQVP_ERROR_STATE);
    pqvp_reset(session.driver);
    user.expect_error(user.place(user.draw(), PQVP_ACCUMULATE), PQVP_ERROR_STATE);
    pqvp_zeroize(session.driver);
    user.expect_error(user.place(user.draw(), PQVP_ACCUMULATE), PQVP_ERROR_STATE);

    // Kept and read out in turn, with the largest operands there are.
    Polynomial sum = user.expect_right(user.extreme(0), PQVP_KEEP);
    for (std::uint32_t term = 1; term < std::min(longest, 10U); ++term) {
      sum = user.expect_right(user.extreme(0), PQVP_ACCUMULATE | (term % 2 == 0 ? PQVP_KEEP : 0),
                              sum);
    }
    if (longest != MultiplierTraits::unlimited) {
      user.expect_error(user.place(user.draw(), PQVP_ACCUMULATE), PQVP_ERROR_STATE);
    }
  });
}

TEST_P(Multipliers, ZeroizeTakesTheSameCyclesAtEachFidelity) {
  std::map<Fidelity, JobCycles> cycles;
  at_each_fidelity([&](User& user, const Session& session) {
    user.expect_right(user.draw());
    // The RTL asserts that its storage is zero at the end.
    EXPECT_EQ(pqvp_zeroize(session.driver), PQVP_OK);
    cycles[session.fidelity()] = session.cycles();
    user.expect_right(user.draw());
  });
  EXPECT_EQ(cycles[Fidelity::lt], cycles[Fidelity::rtl]);
  EXPECT_EQ(cycles[Fidelity::at], cycles[Fidelity::rtl]);
}

TEST_P(Multipliers, RtlCyclesDoNotDependOnOperandValues) {
  Rigs rigs;
  rigs.add(config(), Fidelity::rtl, GetParam().make, [](const Session& session) {
    User user(session);
    user.expect_right(user.zeros());
    const JobCycles first = session.cycles();
    for (int kind = 0; kind < 16; ++kind) {
      user.expect_right(kind < 8 ? user.extreme(kind) : user.draw());
      EXPECT_EQ(session.cycles(), first) << "operands " << kind;
    }
  });
  rigs.run();
}

TEST_P(Multipliers, RtlIsRightFromAnyPowerUpStateAndAfterAResetInMidJob) {
  Rigs rigs;
  std::set<std::int64_t> busy;
  for (std::uint32_t seed = 0; seed < 20; ++seed) {
    RigConfig seeded = config();
    seeded.accelerator.block.rtl_seed = seed;
    rigs.add(seeded, Fidelity::rtl, GetParam().make, [&busy, seed](const Session& session) {
      User user(session);
      user.expect_right(user.draw());
      const Cycles whole = session.cycles().busy;
      busy.insert(whole.count());

      const pqvp_job job = user.place(user.draw());
      pqvp_start(session.driver, &job);
      session.native.idle(session.placed.clock.edge(whole) * (seed / 21.0));
      EXPECT_EQ(pqvp_poll(session.driver), PQVP_BUSY);
      pqvp_reset(session.driver);
      user.expect_right(user.draw());
      busy.insert(session.cycles().busy.count());
    });
  }
  rigs.run();
  EXPECT_EQ(busy.size(), 1);
}

// The RTL builds are among those that tests/platforms needs.
INSTANTIATE_TEST_SUITE_P(
    Designs, Multipliers,
    testing::Values(design<Xnet>("xnet", {}),
                    design<Xnet>("xnet_kyber_readout",
                                 {"kyber768", 3, 3, 5, Xnet::Reduction::readout}, 32),
                    design<Xnet>("xnet_without_saber",
                                 {.ring = "kyber512", .unified = true, .without_saber = true}),
                    design<Copma>("copma", {}), design<Small>("small", {}),
                    design<Small>("small_binary", {.ring = "brlwe512", .u = 8}),
                    design<Ntt>("ntt", {}), design<Lfsr>("lfsr1", {}),
                    design<Lfsr>("lfsr2", {.architecture = 2})),
    [](const auto& test) { return test.param.name; });

}  // namespace
}  // namespace pqvp::test
