#include "platforms/workloads/soc/soc.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>

#include "models/kernel/input_error.hpp"
#include "platforms/firmware/programs/soc/soc_plan.h"
#include "platforms/workloads/schemes/rounds.hpp"

namespace pqvp {
namespace {

const ShippedFirmware::Program soc_program{"soc", "soc"};
constexpr std::int64_t requests_for_p99 = 100;
constexpr std::int64_t usual_arrivals = 5000;
constexpr double too_uncertain = 0.1;
constexpr double saturated = 0.9;

}  // namespace

void Soc::declare(Parameters& p) {
  p.integer(
      "jobs", quota_, {1, 1'000'000'000}, "requests",
      "The run ends when the slowest accelerator has done so many; the others go on until then. "
      "With a rate it is those of each pool, and 5,000 by default.");
  p.real("rate", rate_, {0, 1'000'000'000}, "1/s",
         "Requests a second that arrive at each pool, at random; 0 keeps every accelerator busy.");
  p.integer("coalesce", coalesce_, {1, ShellConfig::longest_queue}, "jobs",
            "An accelerator with a queue interrupts once so many have ended, or when it is idle.");
  demands_.declare(p);
  declare_firmware(p);
}

void Soc::fit(std::span<const DeviceSettings> devices) {
  for (const DeviceSettings& each : devices) devices_.push_back(each.device);
  given_rings_.note(devices);
  if (rate_ != 0 && !given.contains("jobs")) quota_ = usual_arrivals;
}

void Soc::check() {
  // The kernel's time ends after 213 days.
  constexpr double longest_seconds = 5e6;
  if (rate_ != 0 && static_cast<double>(quota_) / rate_ > longest_seconds) {
    throw InputError(
        "rate", fmt::format("is {}, so {} requests would take months; raise it", rate_, quota_));
  }
  demands_.check();
  soc_program.require();
}

void Soc::build(Platform& platform, Stopwatch& stopwatch) {
  platform_ = &platform;
  stopwatch_ = &stopwatch;
  auto served = platform.blocks();
  std::erase_if(served, [&](const PlacedBlock* each) {
    return each->driver == nullptr && std::ranges::count(platform.accelerators(), each) == 0;
  });
  const std::size_t count = served.size();
  if (count == 0 || count > PQVP_SOC_DEVICES) {
    throw InputError(
        "",
        fmt::format(
            "the soc workload needs 1 to {} accelerators or blocks with a driver, and the platform "
            "has {}",
            +PQVP_SOC_DEVICES, count));
  }
  ShippedFirmware& program = place(soc_program, platform, served);
  std::vector<soc::Client> clients;
  for (const PlacedBlock* first : served) {
    if (first->name != first->pool()) continue;
    auto pool = served;
    std::erase_if(pool, [&](const PlacedBlock* each) { return each->pool() != first->name; });
    soc::Demand demand = soc::demand_on(pool, demands_, program);
    const std::int64_t digested = rate_ == 0 ? quota_ + 1 : std::min(quota_, requests_for_p99);
    clients.emplace_back(std::move(pool), std::move(demand), platform.simulation().seed, digested);
  }
  program.require_room();
  start(platform, program.image(), soc_program.file().filename(), stopwatch,
        [this](auto operation, auto argument) { return host_call(operation, argument); });
  load_ = &platform.make<soc::Load>("load", std::move(clients), *platform.processor, rate_, quota_,
                                    coalesce_);
  for (soc::Load::Queue& queue : load_->queues()) {
    for (std::size_t i = 0; i < queue.client.members().size(); ++i) members_.push_back({&queue, i});
  }
}

std::uint32_t Soc::host_call(std::uint32_t operation, std::uint32_t argument) {
  if (operation == PQVP_SOC_PLAN) return write_plan(argument);
  if (operation == PQVP_SOC_BLOCK) return write_call(argument);
  if (operation == PQVP_SOC_TAKE || operation == PQVP_SOC_NEXT) {
    return next_request(members_.at(argument), operation == PQVP_SOC_NEXT);
  }
  const Member& member = members_.at(argument >> 8U);
  fail(Failure::device_error,
       fmt::format(
           "{}, request {}: {}", member.placed().name, member.queue->client.oldest(member.number),
           (argument & 0xFFU) == PQVP_SOC_STACK_FULL
               ? "its driver needs more than its 64 KiB of stack; make its large arrays static"
               : pqvp_status_text(static_cast<pqvp_status>(std::min(argument & 0xFFU, 31U)))));
}

std::uint32_t Soc::write_plan(std::uint32_t address) {
  for (const Member& member : members_) {
    const soc::Client& client = member.queue->client;
    const soc::Demand& demand = client.demand();
    const PlacedBlock& placed = member.placed();
    pqvp_soc_device device{
        .base = static_cast<std::uint32_t>(placed.window.base),
        .irq = placed.irq_number.value_or(0),
        .members = member.number == 0 ? static_cast<std::uint32_t>(client.members().size()) : 0,
        .places = placed.queue,
        .coalesce = coalesce_,
        .slots = demand.slots,
        .offset = client.offset(member.number),
        .stride = demand.stride,
        .setup_jobs = demand.setup_jobs,
        .job_count = static_cast<std::uint32_t>(demand.jobs.size())};
    std::ranges::copy(demand.jobs, device.jobs);
    run()->cpu().write(address, std::bit_cast<std::array<std::uint8_t, sizeof device>>(device));
    address += sizeof device;
  }
  return static_cast<std::uint32_t>(members_.size());
}

std::uint32_t Soc::write_call(std::uint32_t address) {
  std::array<std::uint8_t, sizeof(pqvp_soc_block)> bytes{};
  run()->cpu().read(address, bytes);
  const std::uint32_t index = std::bit_cast<pqvp_soc_block>(bytes).index;
  const Member& member = members_.at(index);
  const std::uint32_t offset = member.queue->client.offset(member.number);
  pqvp_soc_block call = member.queue->client.demand().call;
  call.index = index;
  call.place = firmware().place_of(&member.placed(), true);
  call.stack += offset;
  call.scratch += offset;
  for (std::uint32_t& field : call.at.address) field += field != 0 ? offset : 0;
  run()->cpu().write(address, std::bit_cast<decltype(bytes)>(call));
  return 0;
}

std::uint32_t Soc::next_request(const Member& member, bool after_one) {
  stopwatch_->stop();
  if (after_one) load_->end(*member.queue, member.number);
  const bool taken = load_->take(*member.queue, member.number);
  stopwatch_->start();
  if (taken) return PQVP_SOC_TAKEN;
  return load_->is_over() ? PQVP_SOC_OVER : PQVP_SOC_NONE;
}

std::int64_t Soc::jobs() const {
  std::int64_t requests = 0;
  if (load_ == nullptr) return requests;
  for (const auto& queue : load_->queues()) requests += queue.measurement.value().requests();
  return requests;
}

std::string Soc::pending() const {
  const soc::Client& client = load_->slowest();
  const std::size_t member = client.slowest();
  return fmt::format("request {} on {}", client.oldest(member), client.members()[member]->name);
}

void Soc::report(Statistics& out, double /*simulated_seconds*/) const {
  const bool built = load_ != nullptr;
  std::uint64_t digest = 0;
  double rate = 0;
  std::int64_t served = 0;
  for (std::size_t i = 0; built && i < load_->queues().size(); ++i) {
    digest = (digest * 31) + load_->queues()[i].client.digest();
    served += load_->queues()[i].client.collected();
    rate += load_->queues()[i].measurement.value().requests_per_second();
  }
  const bool valid = std::ranges::none_of(devices_, [](const Device* device) {
    const MasterActivity master = device->activity();
    return master.loosely_timed && master.traffic.read.bursts + master.traffic.written.bursts != 0;
  });
  out.insert(
      out.end(),
      {{"jobs", jobs(), "requests", "Those that were measured, of all pools together."},
       {"served", served, "requests", "The same with the warm-up, as the devices' counts are."},
       {"jobs_per_second", rate, "1/s", "The sum of their rates."},
       {"cpu_share", built ? load_->cpu_share() : 0, "",
        "Share of that time for which the CPU was awake."},
       {"bus_share_valid", valid, "", "False while any master is LT, as is each device's."},
       {"digest", fmt::format("{:016x}", digest), "",
        "Hash of each pool's first results; equal results give equal digests."}});
  const bool overloaded = built && load_->is_overloaded();
  if (!overloaded)
    built ? load_->latencies().report(out, load_->offered()) : soc::Latencies{}.report(out, 0);
  if (!built || load_->capacity() != 0) {
    out.insert(out.end(),
               {{"capacity_per_second", built ? load_->capacity() : 0, "1/s",
                 "With a rate: the highest that the system can hold, for each pool."},
                {"offered_load", built ? load_->offered() : 0, "", "The rate over that."},
                {"overloaded", overloaded, "",
                 "Whether that is 1 or more, so that the queue grows without end."}});
  }
  if (built) report_pools(out, valid);
}

void Soc::report_pools(Statistics& out, bool valid) const {
  for (const auto& queue : load_->queues()) {
    const soc::Measurement& measured = queue.measurement.value();
    Statistics own = measured.statistics(platform_->bus().clock());
    if (measured.requests() != 0 && !load_->is_overloaded())
      measured.latencies().report(own, load_->offered());
    own.push_back({"bus_share_valid", valid});
    for (const Statistic& each : own) {
      out.push_back({"by_device." + queue.client.name() + "." + each.name, each.value});
    }
  }
}

void Soc::warn(std::vector<std::string>& warnings) const {
  ShippedWorkload::warn(warnings);
  demands_.warn(warnings, *platform_);
  for (const auto& queue : load_->queues()) {
    const pqvp_scheme* const scheme = queue.client.demand().scheme;
    if (scheme == nullptr) continue;
    schemes::warn_of_rounds(warnings, *scheme, queue.measurement.value().mean_rounds());
    given_rings_.warn(warnings, *queue.client.members().front(), {scheme->ring}, "the scheme");
  }
  const auto can_coalesce = [](const Member& each) { return each.placed().queue > 1; };
  if (coalesce_ > 1 && std::ranges::none_of(members_, can_coalesce)) {
    warnings.emplace_back(
        "workload.coalesce has no effect until an accelerator has a queue above 1");
  }
  if (load_->is_overloaded()) {
    warnings.push_back(fmt::format(
        "overload: each pool can serve {:.0f} requests per second, but {:.0f} arrive, so latency "
        "grows without bound; lower workload.rate, or find the bottleneck with pqvp explain",
        load_->capacity(), rate_));
  } else if (load_->has_measured() && quota_ < requests_for_p99) {
    warnings.push_back(
        fmt::format("with fewer than {0} requests, the 99th percentile is just the longest "
                    "latency seen; set workload.jobs to {0} or more",
                    requests_for_p99));
  } else if (const double doubt = load_->latencies().uncertainty(); doubt > too_uncertain) {
    warnings.push_back(fmt::format(
        "the mean latency is uncertain by {:.0f}% or more; raise workload.jobs", 100 * doubt));
  } else if (doubt != 0 && !load_->latencies().has_intervals(load_->offered())) {
    warnings.emplace_back(
        "the mean latency has no confidence interval, since at this load the requests are too few; "
        "raise workload.jobs");
  }
  if (load_->cpu_share() > saturated) {
    warnings.push_back(
        fmt::format("the CPU was awake for {:.0f}% of the time, so it limits the "
                    "accelerators; give it a faster clock, or use fewer accelerators",
                    100 * load_->cpu_share()));
  }
}

}  // namespace pqvp
