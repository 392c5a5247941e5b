#pragma once

#include <map>
#include <string>
#include <vector>

namespace pqvp {

/// Adds the designs of C++ sources and shared objects to the device types, and gives each file's
/// hash. A source is built unless the cache has it. Throws an InputError for the key `plugins`.
std::map<std::string, std::string> load_plugins(const std::vector<std::string>& files);

/// Whether a plug-in's code is among the callers.
bool is_called_by_a_plugin();

}  // namespace pqvp
