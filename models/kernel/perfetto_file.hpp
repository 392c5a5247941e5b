#pragma once

#include <cstdint>
#include <filesystem>
#include <fstream>
#include <span>
#include <string>
#include <unordered_map>
#include <variant>

namespace pqvp {

/// A detail of a slice, which Perfetto lists under its arguments.
struct Detail {
  enum class Address : std::uint64_t {};  ///< shown in hexadecimal

  const char* name;
  std::variant<std::int64_t, Address, const char*> value;
};

/// Streams track events to a file in Perfetto's protobuf format, as one packet sequence.
///
/// The file holds only whole packets, so it is valid whenever the writing stops. If it cannot be
/// written, that call and every later `flush` throw an InputError.
class PerfettoFile {
 public:
  using TrackId = std::uint64_t;
  static constexpr TrackId no_parent = 0;

  explicit PerfettoFile(std::filesystem::path path);

  /// Siblings are shown by `rank`, and those of one name as one.
  TrackId add_track(const std::string& name, TrackId parent, std::uint32_t rank);

  /// The slices of a track must nest, and come in the order of time.
  void begin(TrackId track, std::uint64_t nanoseconds, const std::string& name,
             std::span<const Detail> details);
  void end(TrackId track, std::uint64_t nanoseconds, std::span<const Detail> details);

  void flush();

 private:
  class Message;
  using Interned = std::unordered_map<std::string, std::uint64_t>;

  /// Gives the name's number, and adds a new one to `news` as the field `table`.
  static std::uint64_t intern(Interned& known, const std::string& name, Message& news,
                              unsigned table);
  void add_event(TrackId track, std::uint64_t nanoseconds, const std::string* name,
                 std::span<const Detail> details);
  void add_packet(Message packet);
  [[noreturn]] void give_up() const;

  std::filesystem::path path_;
  std::ofstream out_;
  std::string buffer_;
  std::uintmax_t written_ = 0;
  int error_ = 0;
  TrackId tracks_ = 0;
  Interned event_names_;
  Interned detail_names_;
};

}  // namespace pqvp
