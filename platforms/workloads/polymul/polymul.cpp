#include "platforms/workloads/polymul/polymul.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "models/kernel/input_error.hpp"

namespace pqvp {
namespace {

double rate(std::int64_t jobs, double seconds) {
  return seconds > 0 ? static_cast<double>(jobs) / seconds : 0.0;
}

}  // namespace

void Polymul::declare(Parameters& p) {
  p.integer("jobs", jobs_, {1, 1'000'000'000}, "jobs",
            "Products on each multiplier. With input, the file decides.");
  p.integer("accumulate", accumulate_, {1, 1024}, "jobs",
            "Products in a row that the core adds up; only the sum is written to memory.");
  p.choice("operands", operands_, {"random", "extreme"},
           "Seeded operands: uniform, or at the ends of their ranges.");
  p.choices("rings", rings_, ring_names_where([](const pqvp_ring&) { return true; }),
            "Rings that seeded jobs, or sums, take in turn; by default the multiplier's own.");
  p.text("path", "input", input_, "JSON file of operands, in place of seeded ones.");
  p.text("path", "output", output_, "JSON file that gets the results.");
  p.choice("wait", wait_, {"interrupt", "poll"},
           "How the driver learns that a job is done. Neither loads the bus.");
  p.text("device", "device", device_, "The one multiplier to use; by default all.");
  p.text("device", "memory", memory_, "The memory that holds the buffers; by default the first.");
}

void Polymul::check() {
  if (!input_.empty()) {
    if (!rings_.empty()) {
      throw InputError("rings", "is for seeded operands; with input, give each job a \"ring\"");
    }
    if (operands_ != "random") throw InputError("operands", "has no effect with input; drop one");
    const auto listed = static_cast<std::int64_t>(input_file_.emplace(input_).jobs());
    if (jobs_ != usual_jobs && jobs_ != listed) in_vain_.push_back(jobs_in_vain(listed));
    jobs_ = listed;
  }
  if (accumulate_ > jobs_) {
    in_vain_.push_back(fmt::format(
        "workload.accumulate is {0}, but the only sum ends after {1} jobs; run {0} or more",
        accumulate_, jobs_));
  }
  if (const std::int64_t sums = (jobs_ + accumulate_ - 1) / accumulate_;
      sums < std::ssize(rings_)) {
    in_vain_.push_back(fmt::format(
        "the jobs end before {} in workload.rings has its turn; set workload.jobs to {} or more",
        rings_[sums], std::ssize(rings_) * accumulate_));
  }
  if (std::error_code ignored; std::filesystem::equivalent(input_, output_, ignored)) {
    throw InputError("output", "is the input file, which would be lost; name another");
  }
  if (!output_.empty()) output_file_.emplace(output_);
}

std::vector<const PlacedBlock*> Polymul::multipliers(const Platform& platform) const {
  std::vector<const PlacedBlock*> found;
  for (const auto& placed : platform.blocks()) {
    if (placed->services.product.rings == 0) continue;
    if (device_.empty() || device_ == placed->pool()) found.push_back(placed);
  }
  if (found.empty() && device_.empty()) {
    throw InputError("",
                     "polymul needs a multiplier; add a device such as `acc: {type: xnet}`, or "
                     "give your block a driver that multiplies");
  }
  if (found.empty()) {
    throw InputError("device", fmt::format("is {}, which is not a multiplier; name one", device_));
  }
  if (found.size() > 1 && output_file_) {
    throw InputError(
        "output",
        "holds one multiplier's results; choose it with workload.device, and give it a count of 1");
  }
  return found;
}

ProductRun::Plan Polymul::plan(const PlacedBlock& multiplier, std::int64_t seed) {
  const pqvp_product_service& offer = multiplier.services.product;
  const MultiplierTraits traits{pqvp_ring_by_id(offer.usual_ring), rings_of(offer),
                                offer.longest_sum, offer.takes_addend};
  if (accumulate_ > traits.longest_sum) {
    throw InputError("accumulate", fmt::format("is {}, but {} as configured adds up at most {}",
                                               accumulate_, multiplier.name, traits.longest_sum));
  }
  ProductRun::Plan plan{.offer = offer,
                        .jobs = jobs_,
                        .sum = accumulate_,
                        .round = round(),
                        .queue = multiplier.queue,
                        .interrupts = wait_ == "interrupt" && multiplier.irq_number,
                        .driver = multiplier.driver,
                        .block = multiplier.block};
  std::vector<const pqvp_ring*> rings;
  if (input_file_) {
    auto all = input_file_->operands(multiplier.name, traits, accumulate_);
    for (const Operands& operands : all) rings.push_back(operands.ring);
    plan.operands = [all = std::move(all)](std::int64_t job) { return all[job]; };
  } else {
    for (const auto& name : rings_) {
      rings.push_back(&ring_for(multiplier.name, traits, name, "rings", "has " + name));
    }
    if (rings.empty()) rings.push_back(traits.ring);
    plan.operands = [rings, random = Random(seed, "polymul"), sum = accumulate_,
                     addend = traits.takes_addend,
                     extreme = operands_ == "extreme"](std::int64_t job) mutable {
      // A whole sum has one kind of extreme operands, and every ring meets every kind.
      const auto [kind, turn] = std::div(job / sum, std::ssize(rings));
      const auto draw = [&] {
        return extreme ? extreme_operands(*rings[turn], random, kind)
                       : random_operands(*rings[turn], random);
      };
      Operands operands = draw();
      if (addend) operands.addend = draw().large;
      return operands;
    };
  }
  given_rings_.warn(in_vain_, multiplier, rings, input_file_ ? "workload.input" : "workload.rings");
  plan.largest_ring = *std::ranges::max_element(rings, {}, &pqvp_ring::n);
  if (output_file_) {
    plan.on_result = [&file = *output_file_](auto result) { file.add(result); };
  }
  return plan;
}

void Polymul::build(Platform& platform, Stopwatch& stopwatch) {
  const auto chosen = within("workload", [&] { return multipliers(platform); });
  Window& memory = platform.free_memory("workload.memory", memory_);
  for (const PlacedBlock* multiplier : chosen) {
    auto jobs = within("workload", [&] { return plan(*multiplier, platform.simulation().seed); });
    if (jobs.driver != nullptr) jobs.memory = platform.contents(memory);
    ProductRun& run = *runs_.emplace_back(std::make_unique<ProductRun>(
        multiplier->name, std::move(jobs), memory, chosen.size() - runs_.size(), stopwatch));
    NativeDriver::wire(platform, *multiplier, [this, &run](NativeDriver& native) {
      run.run(native);
      if (--running_ == 0) sc_core::sc_stop();
    });
  }
  running_ = runs_.size();
}

std::int64_t Polymul::progress() const {
  std::int64_t jobs = 0;
  for (const auto& run : runs_) jobs += run->jobs_done();
  return jobs;
}

std::string Polymul::pending() const {
  std::vector<std::string> parts;
  for (const auto& run : runs_) {
    if (!run->finished())
      parts.push_back(fmt::format("job {} on {}", run->jobs_done(), run->device()));
  }
  return parts.empty() ? "the last register access" : fmt::format("{}", fmt::join(parts, " and "));
}

void Polymul::commit() {
  if (output_file_) output_file_->commit();
}

void Polymul::warn(std::vector<std::string>& warnings) const {
  warnings.insert(warnings.end(), in_vain_.begin(), in_vain_.end());
  const auto [first, last] = std::ranges::minmax_element(runs_, {}, &ProductRun::ended_s);
  const double share = (*first)->ended_s() / (*last)->ended_s();
  if (!(*last)->finished() || share > 0.9) return;
  warnings.push_back(fmt::format(
      "{} was done after {:.0f}% of the run, so {} saw less contention from then on; total "
      "throughput and bus utilisation average over the whole run, and workload.by_device has "
      "each device's own rate; the soc workload keeps them all busy to the end",
      (*first)->device(), 100 * share, (*last)->device()));
}

double Polymul::steady_job_ns() const {
  const std::int64_t later_jobs = progress() - (round() * std::ssize(runs_));
  if (later_jobs <= 0) return 0;
  double warm_s = 0;
  double ended_s = 0;
  for (const auto& run : runs_) {
    warm_s = std::max(warm_s, run->warm_s());
    ended_s = std::max(ended_s, run->ended_s());
  }
  return std::round((ended_s - warm_s) * 1e12) / 1e3 / static_cast<double>(later_jobs);
}

void Polymul::report(Statistics& out, double simulated_seconds) const {
  const auto jobs = progress();
  std::uint64_t digest = 0;
  for (const auto& run : runs_) digest = (digest * 31) + run->digest();
  out.push_back({"jobs", jobs, "jobs", "Products done, on all multipliers together."});
  const double began_s = runs_.empty() ? 0 : runs_.front()->began_s();
  out.push_back({"jobs_per_second", rate(jobs, simulated_seconds - began_s), "1/s",
                 "The same for each second of simulated time from the first job on, with the "
                 "driver's time between jobs."});
  out.push_back({"steady_job_ns", steady_job_ns(), "ns",
                 "The time of a job after the first round of sums and rings, which also sets up "
                 "the registers; 0 if there was none."});
  out.push_back({"digest", fmt::format("{:016x}", digest), "",
                 "Hash of all results; equal results give equal digests."});
  for (const auto& run : runs_) {
    const std::string key = "by_device." + pool_of(run->device()) + ".jobs_per_second";
    auto pool = std::ranges::find(out, key, &Statistic::name);
    if (pool == out.end()) pool = out.insert(pool, {key, 0.0});
    std::get<double>(pool->value) += rate(run->jobs_done(), run->ended_s() - run->began_s());
    const auto& mismatch = run->mismatch();
    if (!mismatch) continue;
    out.push_back({"mismatch.device", run->device()});
    out.push_back({"mismatch.job", mismatch->job});
    out.push_back({"mismatch.coefficient", mismatch->coefficient});
    out.push_back({"mismatch.expected", mismatch->expected});
    out.push_back({"mismatch.got", mismatch->got});
  }
}

}  // namespace pqvp
