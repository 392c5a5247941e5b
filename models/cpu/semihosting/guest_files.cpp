#include "models/cpu/semihosting/guest_files.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/stat.h>

#include <algorithm>
#include <array>
#include <limits>
#include <utility>

#include "models/cpu/semihosting/call_error.hpp"

namespace pqvp {
namespace {

/// The magic bytes, then a bit each for EXIT_EXTENDED and for a separate stderr.
constexpr std::string_view features = "SHFB\x03";
constexpr std::uint32_t first_free_handle = 3;
/// Beyond it a length would look like an error to the program.
constexpr std::int64_t max_position = std::numeric_limits<std::int32_t>::max();

std::size_t copy_from(std::string_view text, std::size_t position, std::span<std::uint8_t> bytes) {
  const auto part = text.substr(std::min(position, text.size()), bytes.size());
  std::ranges::copy(part, bytes.begin());
  return part.size();
}

}  // namespace

GuestFiles::GuestFiles(std::ostream& out, std::ostream& err, ConsoleInput input,
                       const std::filesystem::path& folder)
    : out_(out), err_(err), input_(std::move(input)), folder_(folder) {
  reset();
}

void GuestFiles::reset() {
  input_.rewind();
  files_.clear();
  files_[standard_input].kind = File::Kind::input;
  files_[standard_output].kind = File::Kind::output;
  files_[standard_error].kind = File::Kind::error;
}

GuestFiles::File& GuestFiles::find(std::uint32_t handle) {
  const auto found = files_.find(handle);
  if (found == files_.end()) throw CallError(EBADF);
  return found->second;
}

GuestFiles::File GuestFiles::make(const std::string& name, std::uint32_t mode) const {
  constexpr std::array consoles{File::Kind::input, File::Kind::output, File::Kind::error};
  constexpr std::array flags{O_RDONLY,
                             O_RDWR,
                             O_WRONLY | O_CREAT | O_TRUNC,
                             O_RDWR | O_CREAT | O_TRUNC,
                             O_WRONLY | O_CREAT | O_APPEND,
                             O_RDWR | O_CREAT | O_APPEND};
  if (mode / 2 >= flags.size()) throw CallError(EINVAL);
  if (name == ":tt") return {consoles[mode / 4]};
  if (name == ":semihosting-features") {
    if (flags[mode / 2] != O_RDONLY) throw CallError(EACCES);
    return {File::Kind::features};
  }
  return {File::Kind::host, folder_.open(name, flags[mode / 2])};
}

std::uint32_t GuestFiles::open(const std::string& name, std::uint32_t mode) {
  // picolibc's exit() opens the features to learn how to report its code, so they get a spare.
  const std::size_t limit = max_open + (name == ":semihosting-features" ? 1 : 0);
  if (files_.size() >= first_free_handle + limit) {
    throw CallError(EMFILE, fmt::format("no more than {} files can be open; close some", max_open));
  }
  std::uint32_t handle = first_free_handle;
  while (files_.contains(handle)) ++handle;
  files_.emplace(handle, make(name, mode));
  return handle;
}

void GuestFiles::close(std::uint32_t handle) {
  find(handle);
  // WRITEC, WRITE0 and READC have no handle of their own, and go on using these.
  if (handle >= first_free_handle) files_.erase(handle);
}

std::size_t GuestFiles::peek(std::uint32_t handle, std::span<std::uint8_t> bytes) {
  const File& file = find(handle);
  if (file.kind == File::Kind::input) {
    if (input_.is_open()) out_.flush();  // a prompt may have no end of line
    input_.fetch(bytes.size());
    return copy_from(input_.ready(), 0, bytes);
  }
  if (file.kind == File::Kind::features) return copy_from(features, file.position, bytes);
  if (file.kind != File::Kind::host) throw CallError(EBADF);
  const int number = file.descriptor.get();
  return checked(pread(number, bytes.data(), bytes.size(), checked(lseek(number, 0, SEEK_CUR))));
}

void GuestFiles::skip(std::uint32_t handle, std::size_t count) {
  File& file = find(handle);
  if (file.kind == File::Kind::input) input_.take(count);
  if (file.kind == File::Kind::features) file.position += count;
  if (file.descriptor) checked(lseek(file.descriptor.get(), static_cast<off_t>(count), SEEK_CUR));
}

std::size_t GuestFiles::write(std::uint32_t handle, std::span<const std::uint8_t> bytes) {
  const File& file = find(handle);
  if (file.kind == File::Kind::output || file.kind == File::Kind::error) {
    std::ostream& stream = file.kind == File::Kind::output ? out_ : err_;
    stream.write(reinterpret_cast<const char*>(bytes.data()), std::ssize(bytes));
    if (std::ranges::find(bytes, '\n') != bytes.end()) stream.flush();
    return bytes.size();
  }
  if (file.kind != File::Kind::host) throw CallError(EBADF);
  const int number = file.descriptor.get();
  if (checked(lseek(number, 0, SEEK_CUR)) + std::ssize(bytes) > max_position)
    throw CallError(EFBIG);
  return checked(::write(number, bytes.data(), bytes.size()));
}

void GuestFiles::seek(std::uint32_t handle, std::uint32_t position) {
  if (is_console(handle)) throw CallError(ESPIPE);
  if (position > max_position) throw CallError(EINVAL);
  File& file = find(handle);
  file.position = position;
  if (file.descriptor) checked(lseek(file.descriptor.get(), position, SEEK_SET));
}

std::uint32_t GuestFiles::length(std::uint32_t handle) {
  const File& file = find(handle);
  if (!file.descriptor) return file.kind == File::Kind::features ? features.size() : 0;
  struct stat status{};
  checked(fstat(file.descriptor.get(), &status));
  if (status.st_size > max_position) throw CallError(EFBIG);
  return status.st_size;
}

bool GuestFiles::is_console(std::uint32_t handle) {
  const File::Kind kind = find(handle).kind;
  return kind != File::Kind::features && kind != File::Kind::host;
}

}  // namespace pqvp
