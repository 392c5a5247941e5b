#include "rtl-bridge/plugin/findings.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <regex>

#include "models/kernel/input_error.hpp"
#include "rtl-bridge/plugin/files.hpp"
#include "rtl-bridge/plugin/module_index.hpp"
#include "rtl-bridge/plugin/verilator_output.hpp"

namespace pqvp {
namespace {

constexpr std::size_t most_faults_shown = 12;

struct Complaint {
  std::string code;
  std::string file;
  unsigned line = 0;
  std::string text;
  std::string name;      ///< the last one that the text quotes
  std::string instance;  ///< where it was met, if Verilator says so

  [[nodiscard]] std::string place() const { return fmt::format("{}:{}", file, line); }
};

std::vector<Complaint> complaints_in(const std::string& printed) {
  const std::regex first(
      R"(%(?:Warning|Error)-?(\w*): (\S+?):(\d+):\d+: ([^']*(?:'(\w+)'(.*))?).*)");
  const std::regex inside(R"(In instance '?([\w.]+))");
  std::vector<Complaint> found;
  for (const std::string& whole : split_lines(printed)) {
    const std::string line = whole.substr(0, 500);  // std::regex recurses for each character
    std::smatch match;
    if (std::regex_match(line, match, first)) {
      found.push_back(
          {match[1], match[2], static_cast<unsigned>(std::stoul(match[3])), match[4], match[5]});
    } else if (!found.empty() && std::regex_search(line, match, inside)) {
      found.back().instance = match[1];
    }
  }
  return found;
}

bool is_open_pin(const Complaint& each) {
  return each.code == "PINCONNECTEMPTY" || each.code == "PINMISSING";
}

}  // namespace

std::vector<std::string> Findings::options() const {
  std::vector<std::string> options{"-Wwarn-PINCONNECTEMPTY"};
  if (!design_.waived.has(Waivers::undriven)) options.emplace_back("-Wwarn-UNDRIVEN");
  if (design_.waived.has(Waivers::implicit)) options.emplace_back("-Wno-IMPLICIT");
  for (const std::string& rule : design_.waived.rules) {
    if (std::isupper(static_cast<unsigned char>(rule[0])) != 0) options.push_back("-Wno-" + rule);
  }
  return options;
}

/// Two lines for each parameter, in their order.
std::string Findings::checks() const {
  if (design_.waived.has(Waivers::parameter_size)) return {};
  std::string text;
  for (const auto& [name, value] : parameters()) {
    // A decimal is a number, where other bases give bits.
    const bool is_decimal = std::regex_match(value, std::regex(R"(-?\d+|\d+'d\d+)"));
    const auto same_sign =
        is_decimal ? fmt::format(" && ({} < 0) == {:d}", name, value[0] == '-') : "";
    text += fmt::format(
        "module pqvp_fits_{1} #(parameter bit Fits = 1); if (!Fits) $error; endmodule\n"
        "bind {0} pqvp_fits_{1} #(.Fits({1} == {2}{3})) pqvp_fits_{1} ();\n",
        module(), name, value, same_sign);
  }
  return text;
}

std::string Findings::refusal(const std::string& printed) const {
  const std::string errors = verilator_errors(printed);
  std::string advice;
  for (const Complaint& each : complaints_in(errors)) {
    if (each.file == checks_file) {
      const auto& [name, value] = *std::next(parameters().begin(), (each.line - 1) / 2);
      const std::string place = sources_.place_of(module(), name);
      if (each.code == "USERERROR") {
        return fmt::format(
            "{}parameter {} of {} is given {}, which does not fit its type: give it "
            "another value, or widen it{}",
            place, name, module(), value, design_.waived.advice(Waivers::parameter_size));
      }
      if (each.name != name) continue;
      return fmt::format("{}{} has no parameter {}: correct its name", place, module(), name);
    }
    if (each.text.find("Interfaced port on top") != std::string::npos) {
      return sources_.with_real_paths(
          fmt::format("{}: a port of {} is an interface, which only other RTL can join: put it in "
                      "a module that "
                      "has plain ports, and make that the top",
                      each.place(), design_.top));
    }
    if (each.text.starts_with("CONST '") &&
        errors.find("unpacked array context") != std::string::npos) {
      advice = ". If an input that is an array is left open there, connect it to '{default: '0}";
    }
    // The others cannot be turned off, or would then give wrong values.
    static const std::regex may_pass("BLKANDNBLK|PROCASSWIRE|ASSIGNIN|ENUMVALUE|PKGNODECL|IMPURE");
    if (advice.empty() && std::regex_match(each.code, may_pass)) {
      advice = design_.waived.advice(each.code);
    }
  }
  return fmt::format(
      "Verilator cannot compile {}:\n{}Correct the RTL, or the files, parameters and defines that "
      "it is given{}.",
      design_.top, sources_.with_real_paths(errors), advice);
}

void Findings::refuse(const std::vector<std::string>& faults, std::string_view rule) const {
  const auto shown = std::span(faults).first(std::min(faults.size(), most_faults_shown));
  throw InputError("", sources_.with_real_paths(fmt::format(
                           "{}\n{} would compute with bits that nobody gave it. Correct the RTL{}",
                           fmt::join(shown, "\n"), module(), design_.waived.advice(rule))));
}

void Findings::judge(const std::string& printed, const std::vector<std::string>& found,
                     Outline& outline) const {
  const auto complaints = complaints_in(printed);
  const auto any = [&](const auto& test) { return std::ranges::any_of(complaints, test); };
  auto index = [&, made = std::optional<ModuleIndex>{}]() mutable -> const ModuleIndex& {
    return made ? *made : made.emplace(sources_.texts(found));
  };
  std::vector<std::string> undriven;
  std::vector<std::string> undeclared;
  bool cuts_a_value = false;
  for (const Complaint& each : complaints) {
    if (each.code != "IMPLICIT") continue;
    undeclared.push_back(fmt::format("{}: {} is not declared, and so is a new net of one bit",
                                     each.place(), each.name));
    cuts_a_value |= any([&](const Complaint& other) {
      return other.code.starts_with("WIDTH") && other.place() == each.place() &&
             (other.text.find("expects 1 bits") != std::string::npos ||
              other.text.find("'" + each.name + "' generates 1 bit") != std::string::npos);
    });
  }
  for (const Complaint& each : complaints) {
    if (each.code != "UNDRIVEN") continue;
    const std::string fault =
        fmt::format("{}: nothing drives {}", each.place(), each.text.substr(each.text.find('\'')));
    const auto port = std::ranges::find(outline.ports, each.name, &RtlPort::name);
    // Verilator takes every output to be read. One of the top's is, if the manifest binds it.
    if (each.instance == design_.top && port != outline.ports.end() && undeclared.empty()) {
      port->undriven = fault;
    } else if (!index().is_unread_output(each.file, each.line, each.name)) {
      undriven.push_back(fault);
    }
  }
  if (!undriven.empty()) {
    undriven.insert(undriven.end(), undeclared.begin(), undeclared.end());
    refuse(undriven, Waivers::undriven);
  }
  if (cuts_a_value) refuse(undeclared, Waivers::implicit);

  for (const Complaint& each : complaints) {
    if (is_open_pin(each) && index().is_input(each.file, each.line, each.name)) {
      outline.open_inputs.push_back(fmt::format("{} at {}", each.name, each.place()));
    }
  }
}

}  // namespace pqvp
