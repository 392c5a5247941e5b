#pragma once

#include <deque>
#include <optional>

#include "models/cpu/cpu.hpp"
#include "platforms/devices/digest.hpp"
#include "platforms/workloads/soc/requests.hpp"

namespace pqvp::soc {

/// The host's side of one pool's requests: it makes them, and checks them.
class Client {
 public:
  /// Its digest covers the first `digested` results, which are the same whatever the timing.
  Client(std::vector<const PlacedBlock*> members, Demand demand, std::int64_t seed,
         std::int64_t digested);

  /// Puts the next request's inputs in that member's next buffers.
  void submit(Cpu& cpu, std::size_t member, const sc_core::sc_time& arrival);
  /// Checks the outputs of its oldest request, or fails the run. Gives when that had arrived.
  sc_core::sc_time collect(GuestMemory& memory, std::size_t member);

  [[nodiscard]] const std::string& name() const { return members_.front()->name; }
  [[nodiscard]] const std::vector<const PlacedBlock*>& members() const { return members_; }
  [[nodiscard]] const Demand& demand() const { return demand_; }
  /// How many requests its members can hold together.
  [[nodiscard]] std::int64_t slots() const { return std::ssize(members_) * demand_.slots; }
  /// Of a member's first buffers, from those that the demand names.
  [[nodiscard]] std::uint32_t offset(std::size_t member) const {
    return static_cast<std::uint32_t>(member) * demand_.slots * demand_.stride;
  }
  [[nodiscard]] std::int64_t submitted() const { return submitted_; }
  [[nodiscard]] std::int64_t collected() const { return collected_; }
  /// Those of all signatures that have been collected.
  [[nodiscard]] std::int64_t rounds() const { return rounds_; }
  /// The number, from 0, of a member's oldest request; of the next if it has none.
  [[nodiscard]] std::int64_t oldest(std::size_t member) const;
  /// The member with the oldest request of all.
  [[nodiscard]] std::size_t slowest() const;
  [[nodiscard]] std::uint64_t digest() const { return digest_.value(); }

 private:
  struct Pending {
    std::int64_t number;
    sc_core::sc_time arrival;
    std::vector<Datum> outputs;
    unsigned rounds;
  };
  struct Held {
    std::deque<Pending> requests;
    std::uint32_t next_slot = 0;
  };

  std::vector<const PlacedBlock*> members_;
  Demand demand_;
  Random random_;
  std::int64_t digested_;
  std::vector<Held> held_;  ///< by each member
  std::int64_t submitted_ = 0;
  std::int64_t collected_ = 0;
  std::int64_t rounds_ = 0;
  Digest digest_;
};

}  // namespace pqvp::soc
