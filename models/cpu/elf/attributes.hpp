#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace pqvp {

/// The extensions that a .riscv.attributes section names and the CPU lacks, without their versions.
/// The section is only advice, so whatever cannot be understood in it is passed over.
std::vector<std::string> missing_extensions(std::string_view section);

}  // namespace pqvp
