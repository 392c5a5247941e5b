#pragma once

#include <gmock/gmock.h>

#include "models/kernel/input_error.hpp"
#include "tests/models/cpu/host/fake_target.hpp"
#include "tests/models/cpu/host/scratch_folder.hpp"

namespace pqvp {

inline auto is_refused_with(const std::string& text) {
  return testing::ThrowsMessage<InputError>(testing::HasSubstr(text));
}

}  // namespace pqvp
