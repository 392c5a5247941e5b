#include "rtl-bridge/plugin/ghdl/plugin.hpp"

#include <fmt/format.h>

#include "models/kernel/input_error.hpp"
#include "rtl-bridge/plugin/cache.hpp"
#include "rtl-bridge/plugin/embedded.hpp"
#include "rtl-bridge/plugin/files.hpp"
#include "rtl-bridge/plugin/ghdl/engine.hpp"
#include "rtl-bridge/plugin/ghdl/source_text.hpp"

namespace pqvp {
namespace {

namespace fs = std::filesystem;

class TemporaryFolder {
 public:
  TemporaryFolder() {
    if (::mkdtemp(path_.data()) != nullptr) return;
    throw InputError("", fmt::format("cannot make {}: set TMPDIR to a folder", path_));
  }
  ~TemporaryFolder() {
    std::error_code ignored;
    fs::remove_all(path_, ignored);
  }
  TemporaryFolder(const TemporaryFolder&) = delete;
  TemporaryFolder& operator=(const TemporaryFolder&) = delete;

  [[nodiscard]] fs::path path() const { return path_; }

 private:
  std::string path_ = fs::absolute(fs::temp_directory_path()) / "pqvp-XXXXXX";
};

/// The Synopsys packages are not standard, but much VHDL uses them, or what VHDL-93 allowed. A
/// component with no entity would leave its outputs undriven.
std::vector<std::string> ghdl_command(const char* command, const std::string& library,
                                      const Waivers& waived) {
  return {command,
          "--std=08",
          "-fsynopsys",
          "-frelaxed",
          waived.has(Waivers::unbound) ? "-Wno-binding" : "-Werror=binding",
          "--work=" + library};
}

}  // namespace

GhdlPlugin::GhdlPlugin(const RtlDesign& design) : Plugin(design) {
  std::vector<std::string> texts{ghdl_.identity, design.top, sources().digest_listed()};
  for (const auto& [name, value] : design.parameters) texts.insert(texts.end(), {name, value});
  set_hash(digest(texts));
}

std::string GhdlPlugin::bridge() const {
  const Compiler compiler = Compiler::find();
  const Cache cache = Cache::of_user();
  const std::string key = digest({ghdl_.identity, compiler.identity, embedded_digest()});
  const std::string entry = fmt::format("runtime/{}/ghdl.so", key);
  try {
    if (cache.fetch(entry)) return cache.root() / entry;
    const Workspace workspace(cache, key);
    if (cache.fetch(entry)) return cache.root() / entry;
    const fs::path& folder = workspace.folder();
    write_embedded_files(folder);
    auto printed = run_tool(
        ghdl_.program, {"--vpi-compile", "g++", "-std=c++17", "-O2", "-c", "ghdl_vpi.cc"}, folder);
    if (!printed) {
      printed =
          run_tool(ghdl_.program, {"--vpi-link", "g++", "-o", "ghdl.so", "ghdl_vpi.o"}, folder);
    }
    if (printed) throw InputError("", "cannot build the bridge to this GHDL:\n" + *printed);
    workspace.publish(entry, read_file(folder / "ghdl.so").value());
    return cache.root() / entry;
  } catch (const fs::filesystem_error& error) {
    throw cache.unwritable(error);
  }
}

void GhdlPlugin::refuse(const std::string& printed) const {
  std::string advice;
  if (!design().parameters.empty()) advice = ". A vector takes a sized literal, such as 8'h21";
  if (printed.find("is not bound") != std::string::npos)
    advice = design().waived.advice(Waivers::unbound);
  throw InputError("", fmt::format("GHDL cannot compile {}:\n{}Correct the VHDL, or the files, "
                                   "libraries and parameters that it is given{}.",
                                   design().top, sources().with_real_paths(printed), advice));
}

std::string GhdlPlugin::with_generics(std::string text) const {
  const std::string& top = design().top;
  for (const auto& [name, literal] : design().parameters) {
    const auto changed = SourceText(text).with_generic(top, name, literal);
    if (!changed) {
      throw InputError("", fmt::format("{}{} has no generic {}: correct its name",
                                       sources().place_of(top, top), top, name));
    }
    text = *changed;
  }
  for (const auto& generic : SourceText(text).declared(top, "generic")) {
    if (generic.has_default) continue;
    throw InputError(
        "", fmt::format("{}generic {} of {} has no default: give it a value under `parameters`",
                        sources().place_of(top, generic.name), generic.name, top));
  }
  return text;
}

std::vector<std::string> GhdlPlugin::analyse(const fs::path& folder) const {
  const auto run = [&](const std::vector<std::string>& arguments) {
    if (const auto printed = run_tool(ghdl_.program, arguments, folder)) refuse(*printed);
  };
  const auto aliases = sources().stage_files(folder);
  std::map<std::string, std::vector<std::string>> imports;
  std::string top_library = "work";
  for (std::size_t i = 0; i < aliases.size(); ++i) {
    const auto named = design().vhdl_libraries.find(design().files[i]);
    const std::string library = named != design().vhdl_libraries.end() ? named->second : "work";
    imports.try_emplace(library, ghdl_command("-i", library, design().waived))
        .first->second.push_back(aliases[i]);
    if (!SourceText(sources().contents(i)).declares(design().top)) continue;
    top_library = library;
    write_file(folder / aliases[i], with_generics(sources().contents(i)));
  }
  for (const auto& [library, command] : imports) run(command);
  auto command = ghdl_command("-m", top_library, design().waived);
  command.push_back(design().top);
  run(command);
  command[0] = "-r";
  return command;
}

std::unique_ptr<RtlEngine> GhdlPlugin::start(std::uint32_t seed,
                                             const std::string& fst_file) const {
  const std::string library = bridge();
  const TemporaryFolder folder;  // GHDL needs it only until the design is elaborated
  auto arguments = analyse(folder.path());
  fs::create_symlink(library, folder.path() / "bridge.so");

  std::string all;
  for (std::size_t i = 0; i < design().files.size(); ++i) all += sources().contents(i) + '\n';
  const SourceText text(all);
  arguments.insert(arguments.end(), {"--vpi=./bridge.so", "--ieee-asserts=disable"});
  if (!fst_file.empty()) arguments.push_back("--fst=" + fs::absolute(fst_file).string());

  const auto declared = text.declared(design().top, "port");
  std::string directions;
  for (const auto& port : declared) {
    const auto way = port.mode == "in"      ? Direction::input
                     : port.mode == "inout" ? Direction::inout
                                            : Direction::output;
    directions += fmt::format("{} {} ", port.name, static_cast<int>(way));
  }
  auto engine = std::make_unique<GhdlEngine>(sources(), seed, directions);
  if (const auto printed = engine->launch(ghdl_.program, arguments, folder.path()))
    refuse(*printed);
  auto& ports = engine->outline.ports;
  for (const auto& each : declared) {
    const auto port = std::ranges::find(ports, each.name, &RtlPort::name);
    if (port != ports.end()) {
      port->has_edges = text.waits_for_edge(port->name);
      port->has_default = each.has_default;
    } else if (each.mode == "in" && !each.has_default) {
      throw InputError(
          "", fmt::format("{}{} of {} is no bit, vector or integer, and so cannot be driven: "
                          "put it in an entity with plain ports, and make that the top",
                          sources().place_of(design().top, each.name), each.name, design().top));
    }
  }
  return engine;
}

}  // namespace pqvp
