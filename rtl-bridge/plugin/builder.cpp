#include "rtl-bridge/plugin/builder.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <future>
#include <thread>
#include <utility>

#include "models/kernel/input_error.hpp"
#include "rtl-bridge/plugin/embedded.hpp"
#include "rtl-bridge/plugin/files.hpp"

namespace pqvp {
namespace {

namespace fs = std::filesystem;

std::vector<std::string> verilator_options(const RtlDesign& design, const Findings& findings) {
  std::vector<std::string> options{"--cc", "--prefix", "Vtop", "--Mdir", "."};
  const auto add = [&](std::initializer_list<std::string> more) {
    options.insert(options.end(), more);
  };
  add({"--top-module", design.top, "--assert", "--no-timing", "--x-initial", "unique"});
  add({"--relative-includes"});
  // Verilator counts $error and $fatal during elaboration among its warnings.
  add({"-Wno-fatal", "-Werror-USERERROR", "-Werror-USERFATAL"});
  // Whatever the sources say, one step of the model's time is a picosecond.
  add({"--timescale", "1ns/1ps", "--timescale-override", "/1ps"});
  // The compiler's time grows faster than the size of a function.
  add({"--output-split", "5000", "--output-split-cfuncs", "1000"});
  for (const auto& [name, value] : design.parameters) {
    options.push_back(fmt::format("-G{}={}", name, value));
  }
  for (const auto& [name, value] : design.defines) {
    options.push_back(fmt::format("-D{}={}", name, value));
  }
  for (const auto& suffix : design.library_suffixes) options.push_back("+libext+" + suffix);
  std::ranges::copy(findings.options(), std::back_inserter(options));
  return options;
}

unsigned cores() { return std::max(1U, std::thread::hardware_concurrency()); }

/// Less C++ than this compiles in less time than Verilator's headers, which every unit reads.
constexpr std::uintmax_t least_unit_bytes = 200'000;

std::uintmax_t bytes_of(const fs::path& folder, const std::vector<std::string>& files) {
  std::uintmax_t total = 0;
  for (const auto& file : files) total += fs::file_size(folder / file);
  return total;
}

/// Deals C++ files into a few units of about equal size, and returns their object files. Each unit
/// pays about a second for Verilator's headers, so there are no more than `cores` can take.
std::vector<std::string> write_units(const fs::path& folder, const std::string& kind,
                                     const std::vector<std::string>& files, unsigned cores) {
  constexpr std::uintmax_t most_bytes = 4'000'000;  // bounds the compiler's memory
  const std::uintmax_t total = bytes_of(folder, files);
  const auto count =
      std::max(std::clamp<std::uintmax_t>(total / least_unit_bytes, 1, cores), total / most_bytes);

  struct Unit {
    std::uintmax_t bytes = 0;
    std::string text;
  };
  std::vector<Unit> units(std::min<std::size_t>(count, files.size()));
  for (const auto& file : files) {
    Unit& smallest = *std::ranges::min_element(units, {}, &Unit::bytes);
    smallest.bytes += fs::file_size(folder / file);
    smallest.text += fmt::format("#include \"{}\"\n", file);
  }
  std::vector<std::string> objects;
  for (const auto& unit : units) {
    const auto name = fmt::format("{}_{}", kind, objects.size());
    write_file(folder / (name + ".cpp"), unit.text);
    objects.push_back(name + ".o");
  }
  return objects;
}

std::string read_product(const fs::path& file) {
  if (auto contents = read_file(file)) return std::move(*contents);
  throw fs::filesystem_error("cannot read", file, std::make_error_code(std::errc::io_error));
}

/// Gives the object files to make.
std::vector<std::string> write_sources(const fs::path& folder, const VerilatorOutput& output) {
  write_embedded_files(folder);
  std::string ports;
  for (const auto& member : output.members) ports += fmt::format("PQVP_PORT({})\n", member);
  write_file(folder / "ports.inc", ports);
  write_file(folder / "outline.inc", fmt::format("R\"outline({})outline\"", output.outline.text()));

  std::vector<std::string> fast{"wrapper.cc"};
  std::vector<std::string> slow;
  slow.reserve(output.slow.size());
  for (const auto& name : output.fast) fast.push_back(name + ".cpp");
  for (const auto& name : output.slow) slow.push_back(name + ".cpp");
  if (bytes_of(folder, slow) < least_unit_bytes) {
    std::ranges::copy(std::exchange(slow, {}), std::back_inserter(fast));
  }
  auto objects = write_units(folder, "fast", fast, cores());
  // Unoptimised code compiles about twice as quickly.
  std::ranges::copy(write_units(folder, "slow", slow, (cores() + 1) / 2),
                    std::back_inserter(objects));
  return objects;
}

std::vector<std::string> make_arguments(const std::vector<std::string>& targets) {
  // Verilator's makefile refuses a CURDIR with spaces, and ours leaves out dependency files.
  std::vector<std::string> arguments{"--silent", "--file=plugin.mk", "CURDIR=.",
                                     "DEPS=", fmt::format("--jobs={}", cores())};
  arguments.insert(arguments.end(), targets.begin(), targets.end());
  return arguments;
}

}  // namespace

PluginBuilder::PluginBuilder(const RtlDesign& design, const Sources& sources, bool trace)
    : sources_(sources),
      top_(design.top),
      trace_(trace),
      findings_(design, sources),
      options_(verilator_options(design, findings_)),
      toolchain_key_(digest({tools_.identity, embedded_digest()})),
      design_key_(
          digest({toolchain_key_, digest(options_), findings_.checks(), sources.digest_listed()})),
      reads_(cache_, sources, design_key_) {}

PluginBuilder::Product PluginBuilder::obtain() {
  const std::string variant = trace_ ? "-fst" : "";
  const auto entry = [&](const std::string& hash) {
    return fmt::format("plugins/{}{}.so", hash, variant);
  };
  const std::string hash = reads_.obtain(
      design_key_ + variant, entry, [this](const Workspace& at) { return build(at.folder()); });
  return {hash, cache_.root() / entry(hash)};
}

void PluginBuilder::survey() {
  reads_.obtain(design_key_, nullptr, [this](const Workspace& at) {
    auto targets = write_sources(at.folder(), verilate(at.folder()));
    targets.insert(targets.end(), {"STAGE=-E", "--keep-going"});
    compile(at.folder(), targets);
    return std::string();
  });
}

std::string PluginBuilder::inspect() {
  // Its record lacks what g++ reads, so it must not pass for a build's.
  const std::string key = digest({design_key_, "outline"});
  const auto entry = [](const std::string& hash) { return fmt::format("plugins/{}.txt", hash); };
  reads_.set_key(key);
  const std::string hash = reads_.obtain(
      key, entry, [this](const Workspace& at) { return verilate(at.folder()).outline.text(); });
  return cache_.fetch(entry(hash)).value();
}

std::string PluginBuilder::build(const fs::path& folder) {
  const auto start = std::chrono::steady_clock::now();
  const std::string what = top_ + (trace_ ? " with waves" : "");
  fmt::print(stderr, "pqvp: building the RTL of {}, once for these parameters\n", what);

  const VerilatorOutput output = verilate(folder);
  const auto objects = write_sources(folder, output);
  auto runtime = std::async(std::launch::async, [&] { provide_runtime(folder, output.runtime); });
  compile(folder, objects);
  runtime.get();
  make(folder, {"plugin.so"});

  const std::chrono::duration<double> taken = std::chrono::steady_clock::now() - start;
  fmt::print(stderr, "pqvp: built the RTL of {} in {:.1f} s\n", what, taken.count());
  return read_product(folder / "plugin.so");
}

VerilatorOutput PluginBuilder::verilate(const fs::path& folder) {
  std::vector<std::string> arguments = options_;
  if (trace_) arguments.insert(arguments.end(), {"--trace-fst", "--trace-structs"});
  std::ranges::copy(sources_.stage_verilog(folder), std::back_inserter(arguments));
  write_file(folder / Findings::checks_file, findings_.checks());
  arguments.emplace_back(Findings::checks_file);

  const Reads::Tool verilator{.program = tools_.verilator, .reader = "verilator_bin"};
  auto printed = reads_.run(verilator, arguments, folder);
  if (printed && needs_unrolling(*printed)) {
    // Not from the start, since unrolling every long loop makes other designs slow to build.
    arguments.insert(arguments.end(), {"--unroll-count", "16384", "--unroll-stmts", "9999999"});
    printed = reads_.run(verilator, arguments, folder);
  }
  // Verilator searches in the listings of folders, so it is not seen to try a name.
  for (const auto& name : reads_.found()) {
    for (const auto& place : sources_.places_like(name)) reads_.add_if_missing(place);
  }
  if (!printed) {
    VerilatorOutput output = VerilatorOutput::read(folder);
    findings_.judge(read_product(folder / tool_log), reads_.found(), output.outline);
    return output;
  }
  for (const auto& wanted : not_found(*printed)) {
    for (const auto& place : sources_.places_for(wanted)) reads_.add_if_missing(place);
  }
  throw InputError("", findings_.refusal(*printed));
}

void PluginBuilder::provide_runtime(const fs::path& folder,
                                    const std::vector<std::string>& parts) const {
  const auto cached = [&](const std::string& object) {
    return fmt::format("runtime/{}/{}", toolchain_key_, object);
  };
  std::vector<std::string> missing;
  missing.reserve(parts.size());
  for (const auto& part : parts) missing.push_back(fmt::format("runtime_{}.o", part));
  const auto fetch_missing = [&] {
    std::erase_if(missing, [&](const std::string& object) {
      const auto contents = cache_.fetch(cached(object));
      if (contents) write_file(folder / object, *contents);
      return contents.has_value();
    });
    return missing.empty();
  };

  if (fetch_missing()) return;
  const Workspace workspace(cache_, toolchain_key_);
  if (fetch_missing()) return;
  for (const char* file : {"Vtop.mk", "Vtop_classes.mk", "plugin.mk", "print.h"}) {
    fs::copy_file(folder / file, workspace.folder() / file);
  }
  make(workspace.folder(), missing);
  for (const auto& object : missing) {
    workspace.publish(cached(object), read_product(workspace.folder() / object));
    fs::rename(workspace.folder() / object, folder / object);
  }
}

void PluginBuilder::compile(const fs::path& folder, const std::vector<std::string>& targets) {
  const Reads::Tool tool{.program = tools_.make, .reader = "cc1plus", .always_reads = false};
  check_made(reads_.run(tool, make_arguments(targets), folder));
}

void PluginBuilder::make(const fs::path& folder, const std::vector<std::string>& targets) const {
  check_made(run_tool(tools_.make, make_arguments(targets), folder));
}

void PluginBuilder::check_made(const std::optional<std::string>& printed) const {
  if (printed) {
    throw InputError(
        "",
        fmt::format("g++ cannot build Verilator's model of {}:\n{}Check that the RTL imports no "
                    "DPI function, and that `pqvp doctor` finds nothing missing{}.",
                    top_, *printed,
                    trace_ ? " (waves need zlib1g-dev, and liblz4-dev for new Verilators)" : ""));
  }
}

}  // namespace pqvp
