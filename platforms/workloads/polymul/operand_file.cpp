#include "platforms/workloads/polymul/operand_file.hpp"

#include <fmt/format.h>

#include <cctype>
#include <cmath>

#include "models/kernel/input_error.hpp"
#include "platforms/workloads/job_list.hpp"

namespace pqvp {
namespace {

using nlohmann::json;
namespace fs = std::filesystem;

constexpr std::size_t most_jobs = 100'000;
constexpr const char* layout = R"([{"small": [...], "large": [...]}, ...])";

[[noreturn]] void refuse(const fs::path& path, const std::string& problem) {
  throw InputError("input", fmt::format("is {}, {}", path.string(), problem));
}

std::vector<std::int64_t> coefficients(const fs::path& path, std::size_t job, const json& entry,
                                       const char* key) {
  if (!entry.contains(key) || !entry[key].is_array()) {
    refuse(path, fmt::format("where job {} has no list \"{}\"; write {}", job, key, layout));
  }
  std::vector<std::int64_t> values;
  for (const json& value : entry[key]) {
    // NumPy and spreadsheets write 3 as 3.0.
    const double number = value.is_number() ? value.get<double>() : NAN;
    if (number != std::floor(number) || std::abs(number) > 1e15) {
      refuse(path, fmt::format("where job {} has {}[{}] = {}; a coefficient is a whole number in "
                               "the ring's range, without quotes",
                               job, key, values.size(), JobList::shown(value)));
    }
    values.push_back(static_cast<std::int64_t>(number));
  }
  return values;
}

/// In lower case and without spaces; empty if the job names none.
std::string ring_name(const json& entry) {
  std::string name;
  if (!entry.contains("ring") || entry["ring"].is_null()) return name;
  for (const unsigned char c : entry["ring"].get_ref<const std::string&>()) {
    if (std::isspace(c) == 0) name += static_cast<char>(std::tolower(c));
  }
  return name;
}

template <typename T>
std::vector<T> checked(const fs::path& path, std::size_t job, const char* key,
                       const std::vector<std::int64_t>& values, const pqvp_ring& ring, int min,
                       int max) {
  if (values.size() != ring.n) {
    refuse(path, fmt::format("where job {} has {} {} coefficients, but {} needs {}", job,
                             values.size(), key, ring.name, ring.n));
  }
  for (std::size_t i = 0; i < values.size(); ++i) {
    if (values[i] >= min && values[i] <= max) continue;
    refuse(path, fmt::format("where job {} has {}[{}] = {}, but {} needs {} to {}", job, key, i,
                             values[i], ring.name, min, max));
  }
  return {values.begin(), values.end()};
}

}  // namespace

const pqvp_ring& ring_for(const std::string& device, const MultiplierTraits& traits,
                          const std::string& ring, const std::string& key,
                          const std::string& found) {
  std::vector<std::string> names;
  for (const pqvp_ring* candidate : traits.rings) {
    if (ring == candidate->name) return *candidate;
    names.emplace_back(candidate->name);
  }
  throw InputError(key, fmt::format("{}, but {} as configured takes only {}", found, device,
                                    fmt::join(names, ", ")));
}

OperandFile::OperandFile(fs::path path) : path_(std::move(path)) {
  JobList(path_, most_jobs, layout).read([this](const json& entry) {
    const std::size_t job = entries_.size();
    for (const auto& [key, value] : entry.items()) {
      if (key == "small" || key == "large" || key == "addend") continue;
      if (key == "ring" && (value.is_string() || value.is_null())) continue;
      refuse(path_, fmt::format("where job {} has {}: {}; a job has only the lists small, large "
                                "and addend, and a ring's name",
                                job, JobList::shown(key), JobList::shown(value)));
    }
    entries_.push_back({ring_name(entry), coefficients(path_, job, entry, "small"),
                        coefficients(path_, job, entry, "large")});
    if (entry.contains("addend"))
      entries_.back().addend = coefficients(path_, job, entry, "addend");
  });
  if (entries_.empty()) refuse(path_, fmt::format("which holds no list of jobs; write {}", layout));
}

std::vector<Operands> OperandFile::operands(const std::string& device,
                                            const MultiplierTraits& traits, std::size_t sum) const {
  std::vector<Operands> all;
  for (const Entry& entry : entries_) {
    const std::size_t job = all.size();
    const pqvp_ring& ring =
        entry.ring.empty() ? *traits.ring
                           : ring_for(device, traits, entry.ring, "input",
                                      fmt::format("is {}, where job {} is in {}", path_.string(),
                                                  job, JobList::shown(entry.ring)));
    if (job % sum != 0 && &ring != all.back().ring) {
      refuse(path_, fmt::format("where job {} changes to {} inside a sum of {} products; change "
                                "rings only between sums",
                                job, ring.name, sum));
    }
    if (entry.addend && !traits.takes_addend) {
      refuse(path_,
             fmt::format("where job {} has an addend, but {} takes none; remove it", job, device));
    }
    const auto residues = [&](const char* key, const std::vector<std::int64_t>& values) {
      return checked<std::uint16_t>(path_, job, key, values, ring, 0, ring.q - 1);
    };
    all.push_back({&ring,
                   checked<std::int8_t>(path_, job, "small", entry.small, ring, ring.small_min,
                                        ring.small_max),
                   residues("large", entry.large)});
    if (traits.takes_addend) {
      all.back().addend =
          residues("addend", entry.addend.value_or(std::vector<std::int64_t>(ring.n)));
    }
  }
  return all;
}

}  // namespace pqvp
