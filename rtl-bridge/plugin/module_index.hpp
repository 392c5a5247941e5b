#pragma once

#include <map>
#include <set>
#include <span>
#include <string>
#include <vector>

namespace pqvp {

/// The modules of some Verilog, as its words tell. Verilator names a pin that is left open, but not
/// its direction, and takes every output to be read.
class ModuleIndex {
 public:
  /// By the file's name.
  explicit ModuleIndex(const std::map<std::string, std::string>& texts);

  /// Of a pin of the instance that stands on this line, or reaches it.
  [[nodiscard]] bool is_input(const std::string& file, unsigned line, const std::string& pin) const;
  /// Whether the net that is declared on this line is an output that is seen to go nowhere.
  [[nodiscard]] bool is_unread_output(const std::string& file, unsigned line,
                                      const std::string& net) const;

 private:
  struct Word {
    std::string text;
    unsigned line;
  };
  using Words = std::span<const Word>;
  struct Module {
    std::string file;
    Words words;  ///< from its name on
    std::set<std::string> inputs, others;
    std::multiset<std::string> uses;  ///< names outside their declarations
  };

  static std::vector<Word> words_of(const std::string& text);
  static Module module_of(const std::string& file, Words words);
  /// `instance` runs from the module's name to the end of `parent`.
  static bool may_read(const Module& parent, Words instance, const std::string& pin);

  std::map<std::string, std::vector<Word>> files_;
  std::map<std::string, Module> modules_;
};

}  // namespace pqvp
