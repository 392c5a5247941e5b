// pqvp-sim: one simulation in one process. Its interface is internal; users call `pqvp`.

#include <unistd.h>

#include <csignal>
#include <fstream>
#include <iostream>
#include <string>
#include <vector>

#include "platforms/sim/address_map.hpp"
#include "platforms/sim/inputs.hpp"
#include "platforms/sim/json_output.hpp"
#include "platforms/sim/plugins.hpp"

namespace pqvp {
namespace {

constexpr const char* usage = R"(pqvp-sim is the simulator behind the pqvp command.

  pqvp-sim describe [PLUGIN...]                       devices, workloads and parameters
  pqvp-sim run RESULT [--trace DIR] [--input DESCRIPTOR] < CONFIGURATION
                                                      simulate
  pqvp-sim rtl < CONFIGURATION                        each accelerator's RTL sources
  pqvp-sim map < CONFIGURATION                        addresses, interrupts and clocks
  pqvp-sim outline DEVICE < CONFIGURATION             check its RTL, and list its top's ports
  pqvp-sim inputs DEVICE... < CONFIGURATION           log the files that their builds read
  pqvp-sim watch NAME LOG FOLDER PROGRAM...           run a tool, and log the files that it reads
)";

constexpr int wrong = 1;
constexpr int bad_input = 2;
constexpr int limit = 3;

int exit_status(const Result& result) {
  if (!result.failure) return 0;
  return is_limit(result.failure->failure) ? limit : wrong;
}

int run(const std::string& result_file, const std::string& trace_dir, int input) {
  std::string text;
  int status = 0;
  try {
    std::istringstream request = take_input_settings(std::cin);
    // Firmware reads standard input, which is otherwise at its end by now.
    if (input >= 0 && dup2(input, STDIN_FILENO) >= 0) close(input);
    Configuration configuration(request);
    const Result result = simulate(configuration, trace_dir);
    check_output_was_no_input();
    text = result_json(configuration, result);
    status = exit_status(result);
  } catch (const InputError& error) {
    text = error_json(error);
    status = bad_input;
  }
  std::ofstream out(result_file);
  if (out << text << std::flush) return status;
  std::cerr << "pqvp-sim: cannot write " << result_file << '\n';
  return bad_input;
}

/// What plug-ins print meanwhile goes to standard error.
int print(const std::function<std::string()>& answer) {
  const int output = dup(STDOUT_FILENO);
  dup2(STDERR_FILENO, STDOUT_FILENO);
  std::string text;
  try {
    text = answer();
  } catch (const InputError& error) {
    text = error_json(error);
  }
  static_cast<void>(std::fflush(stdout));
  dup2(output, STDOUT_FILENO);
  std::cout << text;
  return 0;
}

std::string describe(const std::vector<std::string>& plugins) {
  load_plugins(plugins);
  return description_json();
}

int dispatch(const std::vector<std::string>& words) {
  const std::string command = words.empty() ? "" : words[0];
  if (command == "describe")
    return print([&] { return describe({words.begin() + 1, words.end()}); });
  if (command == "rtl" && words.size() == 1) {
    return print([] { return rtl_json(Configuration(std::cin)); });
  }
  if (command == "map" && words.size() == 1) {
    return print([] { return address_map_json(Configuration(std::cin)); });
  }
  if (command == "outline" && words.size() == 2) {
    return print([&] { return outline_json(Configuration(std::cin), words[1]); });
  }
  if (command == "inputs") {
    std::istringstream request = take_input_settings(std::cin);
    survey_inputs(Configuration(request), std::span(words).subspan(1));
    return 0;
  }
  if (command == "watch" && words.size() > 4) {
    become_watched({.program = words[1], .log = words[2], .data_folder = words[3]},
                   {words.begin() + 4, words.end()});
  }
  if (command == "run" && words.size() >= 2) {
    std::size_t next = 2;
    const auto option = [&](const char* name, const std::string& otherwise) {
      const bool given = next + 1 < words.size() && words[next] == name;
      return given ? words[(next += 2) - 1] : otherwise;
    };
    const std::string trace_dir = option("--trace", "");
    const int input = std::stoi(option("--input", "-1"));
    if (next == words.size()) return run(words[1], trace_dir, input);
  }
  std::cerr << usage;
  return bad_input;
}

}  // namespace
}  // namespace pqvp

int sc_main(int argc, char* argv[]) {
  // Standard output belongs to the simulated system.
  sc_core::sc_report_handler::set_actions(sc_core::SC_INFO, sc_core::SC_DO_NOTHING);
  try {
    return pqvp::dispatch({argv + 1, argv + argc});
  } catch (const pqvp::InputError& error) {
    std::cerr << "pqvp-sim: " << error.key() << ' ' << error.what() << '\n';
    return pqvp::bad_input;
  } catch (const std::exception& error) {
    std::cerr << "pqvp-sim: " << error.what() << '\n';
    return pqvp::wrong;
  }
}

int main(int argc, char* argv[]) {
  setenv("SC_COPYRIGHT_MESSAGE", "DISABLE", 1);
  // A limit on the size of files then fails a write, as a full disk does, and kills nothing.
  static_cast<void>(std::signal(SIGXFSZ, SIG_IGN));
  return sc_core::sc_elab_and_sim(argc, argv);
}
