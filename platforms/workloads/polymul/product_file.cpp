#include "platforms/workloads/polymul/product_file.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>

#include "models/kernel/input_error.hpp"

namespace pqvp {

namespace fs = std::filesystem;

ProductFile::ProductFile(const fs::path& path) : path_(path) {
  std::error_code error;
  if (fs::exists(path, error)) {
    if (!fs::is_regular_file(path, error)) refuse("it is not a plain file");
    path_ = fs::canonical(path, error);  // a link stays a link
  }
  partial_ = path_.parent_path() / fmt::format(".{}.{}.part", path_.filename().string(), getpid());
  out_.open(partial_);
  if (!out_) refuse(std::strerror(errno));
}

ProductFile::~ProductFile() {
  std::error_code ignored;
  fs::remove(partial_, ignored);
}

void ProductFile::refuse(const std::string& why) const {
  throw InputError("output", fmt::format("is {}, which cannot be written ({}); name a file in a "
                                         "folder that exists and has room",
                                         path_.string(), why));
}

void ProductFile::add(std::span<const std::uint16_t> product) {
  out_ << fmt::format("{}\n  [{}]", empty_ ? "[" : ",", fmt::join(product, ", "));
  empty_ = false;
}

void ProductFile::commit() {
  out_ << "\n]\n";
  out_.close();
  if (!out_) refuse(std::strerror(errno));
  std::error_code error;
  fs::rename(partial_, path_, error);
  if (error) refuse(error.message());
}

}  // namespace pqvp
