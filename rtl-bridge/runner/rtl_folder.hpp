#pragma once

#include <filesystem>

namespace pqvp {

/// The folder of pqvp's own SystemVerilog, as an absolute path. It is $PQVP_RTL_DIR; else that of
/// the CMake package which the program was built against; else ../share/pqvp/rtl, seen from the
/// program. Throws an InputError if there is none.
std::filesystem::path rtl_folder();

}  // namespace pqvp
