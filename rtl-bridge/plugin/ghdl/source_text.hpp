#pragma once

#include <optional>
#include <string>
#include <vector>

namespace pqvp {

/// What GHDL does not tell of a VHDL file, read from its words.
class SourceText {
 public:
  explicit SourceText(std::string vhdl);

  /// A generic or a port of an entity.
  struct Declared {
    std::string name;
    std::string mode;  ///< such as "in" or "buffer"
    bool has_default = false;
  };

  /// `clause` is "generic" or "port".
  [[nodiscard]] std::vector<Declared> declared(const std::string& entity,
                                               const std::string& clause) const;
  [[nodiscard]] bool declares(const std::string& entity) const;
  [[nodiscard]] bool waits_for_edge(const std::string& signal) const;
  /// The text, line for line, with a SystemVerilog literal as this generic's default. GHDL's own
  /// overrides take no vector, real or time. Nothing if the entity has no such generic.
  [[nodiscard]] std::optional<std::string> with_generic(const std::string& entity,
                                                        const std::string& generic,
                                                        const std::string& literal) const;

 private:
  /// A name in lower case, a string, or one other character.
  struct Word {
    std::string text;
    std::size_t begin, end;
  };
  using Place = std::vector<Word>::const_iterator;

  /// Of one or more names. Its default, if any, begins at `type_end`.
  struct Declaration {
    Place begin, colon, type_end, end;

    [[nodiscard]] std::vector<std::string> names() const;
  };

  [[nodiscard]] std::vector<Declaration> declarations(const std::string& entity,
                                                      const std::string& clause) const;
  [[nodiscard]] Place find(const std::vector<std::string>& phrase) const;
  /// The first of these characters that is outside any brackets, from `from` on.
  [[nodiscard]] Place next(Place from, std::string_view any) const;
  /// As written, on one line.
  [[nodiscard]] std::string joined(Place from, Place to) const;

  std::string text_;
  std::vector<Word> words_;
};

}  // namespace pqvp
