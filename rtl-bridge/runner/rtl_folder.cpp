#include "rtl-bridge/runner/rtl_folder.hpp"

#include <cstdlib>
#include <string>
#include <vector>

#include "models/kernel/input_error.hpp"

namespace pqvp {

namespace fs = std::filesystem;

fs::path rtl_folder() {
  if (const char* named = std::getenv("PQVP_RTL_DIR"); named != nullptr && *named != '\0') {
    return fs::absolute(named);
  }

  std::vector<fs::path> places;
#ifdef PQVP_PACKAGE_RTL_DIR
  places.emplace_back(PQVP_PACKAGE_RTL_DIR);
#endif
  std::error_code error;
  const fs::path program = fs::read_symlink("/proc/self/exe", error);
  places.push_back(program.parent_path().parent_path() / "share/pqvp/rtl");

  for (const fs::path& place : places) {
    if (fs::is_directory(place, error)) return fs::canonical(place);
  }
  throw InputError("", "pqvp's RTL is not in " + places.front().string() +
                           "; install pqvp again, or set PQVP_RTL_DIR to the RTL's folder");
}

}  // namespace pqvp
