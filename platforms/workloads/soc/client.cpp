#include "platforms/workloads/soc/client.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "models/kernel/failure.hpp"
#include "platforms/devices/block_driver.hpp"

namespace pqvp::soc {

Client::Client(std::vector<const PlacedBlock*> members, Demand demand, std::int64_t seed,
               std::int64_t digested)
    : members_(std::move(members)),
      demand_(std::move(demand)),
      // Pools that sign get the same rounds, whatever they are called.
      random_(seed,
              demand_.scheme != nullptr && demand_.scheme->expected_rounds != 0 ? "sign" : name()),
      digested_(digested),
      held_(members_.size()) {}

void Client::submit(Cpu& cpu, std::size_t member, const sc_core::sc_time& arrival) {
  auto& [requests, slot] = held_.at(member);
  const std::uint32_t moved = offset(member) + (slot * demand_.stride);
  slot = (slot + 1) % demand_.slots;
  Request request = demand_.draw(random_);
  for (Datum& output : request.outputs) {
    output.address += moved;
    // A job that writes nothing must not pass on an earlier result.
    cpu.deliver(output.address, std::vector<std::uint8_t>(output.bytes.size(), 0xA5));
    if (submitted_ >= digested_) continue;
    for (const std::uint8_t byte : output.bytes) digest_.add(byte);
  }
  for (const Datum& input : request.inputs) cpu.deliver(input.address + moved, input.bytes);
  requests.push_back({submitted_++, arrival, std::move(request.outputs), request.rounds});
}

sc_core::sc_time Client::collect(GuestMemory& memory, std::size_t member) {
  std::deque<Pending>& requests = held_.at(member).requests;
  const auto [number, arrival, outputs, rounds] = std::move(requests.at(0));
  requests.pop_front();
  for (const auto& [what, address, expected] : outputs) {
    std::vector<std::uint8_t> bytes(expected.size());
    memory.read(address, bytes);
    if (const auto [want, got] = std::ranges::mismatch(expected, bytes); got != bytes.end()) {
      fail(Failure::wrong_result,
           fmt::format("{}, request {}: byte {} of {} is {:#04x}, but should be {:#04x}",
                       members_[member]->name, number, got - bytes.begin(), what, *got, *want));
    }
  }
  if (BlockDriver* const driver = members_[member]->driver) ++driver->jobs;
  ++collected_;
  rounds_ += rounds;
  return arrival;
}

std::int64_t Client::oldest(std::size_t member) const {
  const std::deque<Pending>& requests = held_.at(member).requests;
  return requests.empty() ? submitted_ : requests.front().number;
}

std::size_t Client::slowest() const {
  std::size_t found = 0;
  for (std::size_t member = 1; member < held_.size(); ++member) {
    if (oldest(member) < oldest(found)) found = member;
  }
  return found;
}

}  // namespace pqvp::soc
