#include "platforms/workloads/kem/baseline.hpp"

#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <fstream>
#include <nlohmann/json.hpp>

namespace pqvp::kem {
namespace {

using Json = nlohmann::ordered_json;

/// A file with no name, which a child process inherits.
class MemoryFile {
 public:
  MemoryFile() : descriptor_(memfd_create("pqvp-baseline", 0)) {}
  MemoryFile(const MemoryFile&) = delete;
  MemoryFile& operator=(const MemoryFile&) = delete;
  ~MemoryFile() { close(descriptor_); }

  [[nodiscard]] int descriptor() const { return descriptor_; }
  [[nodiscard]] std::string path() const { return "/proc/self/fd/" + std::to_string(descriptor_); }

 private:
  int descriptor_;
};

/// Background traffic stays only if the CPU can feel it, since it is slow to simulate.
Json devices_for_software(const Json& devices) {
  bool shared_port = false;
  for (const Json& device : devices) shared_port |= device.value("port", "") == "shared";
  Json kept = Json::object();
  for (const auto& [name, device] : devices.items()) {
    const std::string type = device.at("type");
    if (type == "cpu" || type == "memory" || (type == "traffic" && shared_port))
      kept[name] = device;
  }
  return kept;
}

/// Discarded if the simulator left none.
Json result_of(const Json& configuration) {
  const MemoryFile input;
  const MemoryFile result;
  std::ofstream(input.path()) << configuration;
  const std::string result_path = result.path();
  const pid_t parent = getpid();
  const pid_t child = fork();
  if (child == 0) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (getppid() == parent && dup2(input.descriptor(), STDIN_FILENO) == STDIN_FILENO) {
      execl("/proc/self/exe", "pqvp-sim", "run", result_path.c_str(), nullptr);
    }
    _exit(1);
  }
  while (child > 0 && waitpid(child, nullptr, 0) < 0 && errno == EINTR) {
  }
  return Json::parse(std::ifstream(result_path), nullptr, false);
}

}  // namespace

Baseline measure_baseline(const std::string& configuration, const std::string& scheme,
                          std::int64_t jobs) {
  Json software = Json::parse(configuration);
  software["devices"] = devices_for_software(software.at("devices"));
  software["simulation"]["max_time"] = 0;
  software["workload"].update(
      {{"scheme", scheme}, {"jobs", jobs}, {"offload", false}, {"device", ""}, {"gdb", -1}});
  const MemoryFile first_jobs;
  if (const std::string input = software["workload"].value("input", ""); !input.empty()) {
    Json given = Json::parse(std::ifstream(input), nullptr, false);
    if (!given.is_array() || std::ssize(given) < jobs) return {.problem = input + " has changed"};
    given.erase(given.begin() + jobs, given.end());
    std::ofstream(first_jobs.path()) << given;
    software["workload"]["input"] = first_jobs.path();
  }

  const Json result = result_of(software);
  if (!result.is_object()) return {.problem = "its simulation left no result"};
  if (result.contains("error")) return {.problem = result["error"].at("message")};
  if (result.at("status") != "ok") return {.problem = result.at("message")};
  Baseline baseline;
  for (const auto& [name, figures] : result.at("workload").at("operations").items()) {
    Split& split = baseline.operations[name];
    split.cycles = figures.at("cycles");
    for (std::size_t i = 0; i < part_names.size(); ++i) {
      split.parts.at(i) = figures.at("split").at(part_names.at(i));
    }
  }
  return baseline;
}

}  // namespace pqvp::kem
