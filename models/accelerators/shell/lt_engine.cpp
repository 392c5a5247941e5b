#include "models/accelerators/shell/lt_engine.hpp"

#include <algorithm>

#include "models/interconnect/idle_path.hpp"

namespace pqvp {
namespace {

/// Of the bus.
struct BurstCycles {
  Cycles valid;
  Cycles granted;
  Cycles answered;
  Cycles end;
};

void show(BurstTrace& trace, const Burst& burst, std::uint32_t bytes, BurstCycles cycles, bool ok) {
  trace.request(cycles.valid, Cycles{burst.beats});
  trace.carry(burst.address, bytes);
  trace.grant(cycles.granted);
  trace.respond(cycles.answered, cycles.answered, ok);
  trace.finish(cycles.end);
}

}  // namespace

LtEngine::IdleChannel::IdleChannel(const char* name, InitiatorSocket& socket, LooseMaster& master,
                                   const DmaSockets& sockets, std::uint32_t outstanding)
    : port(name, socket, master, sockets.crossing.bus(), sockets.bus_bytes), slots(outstanding) {}

void LtEngine::IdleChannel::forget() {
  requests_free = responses_free = device_free = {};
  std::ranges::fill(slots, Cycles{});
}

Cycles LtEngine::IdleChannel::departure() const {
  if (waiting.empty()) return Cycles::never();
  const auto [stream, burst, valid] = waiting.front();
  return std::max(valid, free()) + Cycles{stream == output_stream ? burst->beats - 1 : 0};
}

Cycles LtEngine::IdleChannel::respond(const Crossing& crossing, Cycles ready, Cycles beats) {
  const Cycles on_bus = std::max(ready, responses_free);
  responses_free = slots[slot] = on_bus + beats;
  if (++slot == slots.size()) slot = 0;
  const Cycles first = std::max(crossing.burst_to_device(on_bus, beats), device_free);
  device_free = first + beats;
  return first;
}

void LtEngine::IdleChannel::count(BurstTimes& times, Cycles valid, Cycles beats,
                                  Cycles latency) const {
  const Cycles whole = responses_free - valid;
  const Cycles memory_wait = latency - idle_path::single_beat;
  // With no other master, a burst that takes longer than the idle path has waited for this one.
  times += {.whole = whole,
            .own_wait = whole - memory_wait - beats - idle_path::transit,
            .memory_wait = memory_wait,
            .beats = beats,
            .transit = idle_path::transit};
}

LtEngine::LtEngine(Core& core, const ShellConfig& shell, const DmaSockets& sockets,
                   std::uint32_t bus_outstanding, Listener listener, MasterTrace trace)
    : schedule_(core, sockets.bus_bytes, shell),
      sockets_(sockets),
      listener_(std::move(listener)),
      trace_(trace),
      reads_("reads", sockets.read, master_, sockets, bus_outstanding),
      writes_("writes", sockets.write, master_, sockets, bus_outstanding) {}

void LtEngine::start(const JobRequest& request) {
  const JobGates gates = JobGates::of(request, before_);
  const bool direct = is_direct(request, gates);
  schedule_.open(request, direct ? &direct_.inputs : nullptr);
  const TimingMemo::Entry* earlier = direct ? memo_.find(direct_.key) : nullptr;
  JobOutcome outcome;
  if (earlier != nullptr && repeat(*earlier)) {
    outcome = {earlier->progress.later(gates.core - earlier->progress.started), earlier->phases,
               schedule_.counts()};
    job_traffic_ = earlier->traffic;
    job_times_ = earlier->times;
    tell_of_streams(request);
  } else {
    outcome = run();
    if (direct && outcome.error == JobError::none) {
      TimingMemo::Entry& entry = memo_.slot(direct_.key);
      entry.steps = schedule_.steps();
      entry.progress = outcome;
      entry.phases = outcome.phases;
      entry.traffic = job_traffic_;
      entry.times = job_times_;
    }
  }
  for (std::size_t s = 0; s < stream_count; ++s) sockets_.traffic[s] += job_traffic_[s];
  sockets_.times.reads += job_times_.reads;
  sockets_.times.writes += job_times_.writes;
  before_ = outcome;
  listener_(std::move(outcome));
}

void LtEngine::abort(Cycles cycle) {
  ++master_.retractions;
  if (trace_.reads == nullptr) return;
  const Crossing& crossing = sockets_.crossing;
  const Cycles on_bus =
      crossing.bus().cycle_from(crossing.device().edge(std::min(before_.last, cycle) + one_cycle));
  trace_.reads->cut(on_bus);
  trace_.writes->cut(on_bus);
}

bool LtEngine::is_direct(const JobRequest& request, const JobGates& gates) {
  const bool cancelled = request.follows && before_.error != JobError::none;
  if (request.zeroize || request.misaligned || cancelled || trace_.reads != nullptr) return false;
  auto& [key, inputs, output] = direct_;
  key.clock_phase = sockets_.crossing.phase(gates.core);
  key.gates = gates.from(gates.core);
  key.burst_beats = request.burst_beats;
  key.outstanding = request.outstanding;
  key.read_latency = reads_.port.direct_latency();
  key.write_latency = writes_.port.direct_latency();
  const std::uint32_t bus_bytes = sockets_.bus_bytes;
  const Descriptor out = request.streams[output_stream];
  for (std::size_t s = 0; s < stream_count; ++s) {
    const auto [address, bytes] = request.streams[s];
    key.streams[s] = {};
    if (bytes == 0) continue;
    key.streams[s] = {bytes, address & (bus_bytes - 1),
                      std::min(bytes, burst_boundary_bytes - (address % burst_boundary_bytes))};
    if (s == output_stream) {
      output = writes_.port.direct(tlm::TLM_WRITE_COMMAND, address, bytes);
      if (output == nullptr) return false;
    } else {
      if (out.address - address < bytes || address - out.address < out.bytes) return false;
      const auto read = bytes_of(address, beats_of(address, bytes, bus_bytes), bus_bytes);
      inputs[s] = reads_.port.direct(tlm::TLM_READ_COMMAND, address, read);
      if (inputs[s] == nullptr) return false;
    }
  }
  return true;
}

bool LtEngine::repeat(const TimingMemo::Entry& earlier) {
  if (!schedule_.repeats(earlier.steps)) return false;
  std::copy_n(schedule_.data(output_stream, 0), direct_.key.streams[output_stream].bytes,
              direct_.output);
  return true;
}

void LtEngine::tell_of_streams(const JobRequest& request) const {
  for (std::size_t s = 0; s < stream_count; ++s) {
    const auto bytes = static_cast<std::uint32_t>(job_traffic_[s].bytes);
    if (bytes == 0) continue;
    const auto command = s == output_stream ? tlm::TLM_WRITE_COMMAND : tlm::TLM_READ_COMMAND;
    reads_.port.tell(command, request.streams[s].address, bytes);
  }
}

JobOutcome LtEngine::run() {
  job_traffic_ = {};
  job_times_ = {};
  // Each is idle by the time that this job may use it, even if a reset has left it booked.
  reads_.forget();
  writes_.forget();
  read_accepted_ = {};
  schedule_.start();
  schedule_.follow(before_);
  for (;;) {
    const auto decision = schedule_.next();
    if (serve_before(decision)) continue;
    if (!decision) return schedule_.outcome().value();
    issue(decision);
  }
}

void LtEngine::issue(JobSchedule::Decision decision) {
  const Crossing& crossing = sockets_.crossing;
  const Burst& burst = schedule_.issue(decision);
  const Cycles first = decision.cycle + JobSchedule::issue_register;
  const bool writes = decision.stream == output_stream;
  const Issued issued{
      decision.stream, &burst,
      writes ? crossing.burst_to_bus(first, Cycles{burst.beats}) : crossing.to_bus(first)};
  IdleChannel& channel = writes ? writes_ : reads_;
  const auto command = writes ? tlm::TLM_WRITE_COMMAND : tlm::TLM_READ_COMMAND;
  // A target that offers DMI has one latency, in whatever order it is asked.
  if (channel.waiting.empty() &&
      channel.port.direct(command, burst.address, burst.bytes) != nullptr) {
    return writes ? write(issued) : read(issued);
  }
  channel.waiting.push_back(issued);
}

bool LtEngine::serve_before(JobSchedule::Decision next) {
  if (reads_.waiting.empty() && writes_.waiting.empty()) return false;
  const bool writes = writes_.departure() < reads_.departure();
  IdleChannel& channel = writes ? writes_ : reads_;
  if (next &&
      sockets_.crossing.to_bus(next.cycle + JobSchedule::issue_register) <= channel.departure()) {
    return false;
  }
  writes ? write(channel.waiting.front()) : read(channel.waiting.front());
  channel.waiting.pop_front();
  return true;
}

void LtEngine::read(const Issued& issued) {
  const Crossing& crossing = sockets_.crossing;
  const std::size_t stream = issued.stream;
  const Burst& burst = *issued.burst;
  const Cycles beats{burst.beats};
  const auto bytes = bytes_of(burst.address, burst.beats, sockets_.bus_bytes);
  job_traffic_[stream].count(bytes, burst.beats);

  const Cycles granted = std::max(issued.valid, reads_.free());
  reads_.requests_free = granted + beats;
  const auto [ok, latency] = reads_.port.access(
      tlm::TLM_READ_COMMAND, burst.address, {schedule_.data(stream, burst.offset), bytes}, granted);
  schedule_.read_arrived(stream, reads_.respond(crossing, granted + latency - one_cycle, beats),
                         ok);
  const Cycles seen = std::max(issued.valid, read_accepted_);
  read_accepted_ = granted + one_cycle;
  reads_.count(job_times_.reads, seen, beats, latency);
  if (trace_.reads == nullptr) return;
  const Cycles end = reads_.responses_free;
  show(*trace_.reads, burst, bytes, {seen, granted, end - beats, end}, ok);
}

void LtEngine::write(const Issued& issued) {
  const Crossing& crossing = sockets_.crossing;
  const Burst& burst = *issued.burst;
  const Cycles rest{burst.beats - 1};
  job_traffic_[output_stream].count(burst.bytes, burst.beats);

  const Cycles valid = issued.valid;
  const Cycles last = std::max(valid, writes_.free()) + rest;
  writes_.requests_free = last + one_cycle;
  const auto [ok, latency] =
      writes_.port.access(tlm::TLM_WRITE_COMMAND, burst.address,
                          {schedule_.data(output_stream, burst.offset), burst.bytes}, last - rest);
  schedule_.write_answered(writes_.respond(crossing, last + latency - one_cycle, one_cycle), ok);
  writes_.count(job_times_.writes, valid, Cycles{burst.beats}, latency);
  if (trace_.writes == nullptr) return;
  const Cycles end = writes_.responses_free;
  show(*trace_.writes, burst, burst.bytes, {valid, last - rest, end - one_cycle, end}, ok);
}

}  // namespace pqvp
