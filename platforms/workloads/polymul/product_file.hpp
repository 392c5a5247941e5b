#pragma once

#include <cstdint>
#include <filesystem>
#include <fstream>
#include <span>

namespace pqvp {

/// Writes `[[...], ...]` as the products come, beside the file and then in its place, so that the
/// file is whole or as it was. Errors are InputErrors for the key `output`.
class ProductFile {
 public:
  explicit ProductFile(const std::filesystem::path& path);
  ProductFile(const ProductFile&) = delete;
  ProductFile& operator=(const ProductFile&) = delete;
  ~ProductFile();

  void add(std::span<const std::uint16_t> product);
  void commit();

 private:
  [[noreturn]] void refuse(const std::string& why) const;

  std::filesystem::path path_;
  std::filesystem::path partial_;
  std::ofstream out_;
  bool empty_ = true;
};

}  // namespace pqvp
