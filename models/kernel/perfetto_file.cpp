#include "models/kernel/perfetto_file.hpp"

#include <fmt/format.h>

#include <cerrno>
#include <utility>

#include "models/kernel/input_error.hpp"

namespace pqvp {
namespace {

// Field numbers and values of perfetto_trace.proto, in a namespace for each message.
namespace trace {
constexpr unsigned packet = 1;
}
namespace trace_packet {
constexpr unsigned timestamp = 8, trusted_packet_sequence_id = 10, track_event = 11,
                   interned_data = 12, sequence_flags = 13, track_descriptor = 60,
                   first_packet_on_sequence = 87;
constexpr unsigned incremental_state_cleared = 1, needs_incremental_state = 2;
}  // namespace trace_packet
namespace track_descriptor {
constexpr unsigned uuid = 1, name = 2, parent_uuid = 5, child_ordering = 11,
                   sibling_order_rank = 12;
constexpr unsigned explicit_ordering = 3;
}  // namespace track_descriptor
namespace track_event {
constexpr unsigned debug_annotations = 4, type = 9, name_iid = 10, track_uuid = 11;
constexpr unsigned slice_begin = 1, slice_end = 2;
}  // namespace track_event
namespace debug_annotation {
constexpr unsigned name_iid = 1, int_value = 4, string_value = 6, pointer_value = 7;
}
namespace interned_data {
constexpr unsigned event_names = 2, debug_annotation_names = 3;
constexpr unsigned iid = 1, name = 2;  // of an entry in either
}  // namespace interned_data

/// Perfetto's own service takes sequence 1.
constexpr unsigned sequence = 2;
constexpr std::size_t buffer_bytes = 1U << 16U;

}  // namespace

/// A protobuf message in its wire format.
class PerfettoFile::Message {
 public:
  Message& number(unsigned field, std::uint64_t value) {
    varint(field << 3U);
    varint(value);
    return *this;
  }
  Message& text(unsigned field, std::string_view value) {
    constexpr unsigned length_delimited = 2;
    varint(field << 3U | length_delimited);
    varint(value.size());
    bytes_ += value;
    return *this;
  }
  Message& message(unsigned field, const Message& value) { return text(field, value.bytes_); }

  [[nodiscard]] const std::string& bytes() const { return bytes_; }

 private:
  void varint(std::uint64_t value) {
    for (; value >= 0x80; value >>= 7U) bytes_ += static_cast<char>(value | 0x80U);
    bytes_ += static_cast<char>(value);
  }

  std::string bytes_;
};

PerfettoFile::PerfettoFile(std::filesystem::path path) : path_(std::move(path)) {
  std::error_code shows_on_opening;
  std::filesystem::create_directories(path_.parent_path(), shows_on_opening);
  out_.rdbuf()->pubsetbuf(nullptr, 0);
  out_.open(path_, std::ios::binary);
  if (!out_) error_ = errno;
  add_packet(Message()
                 .number(trace_packet::sequence_flags, trace_packet::incremental_state_cleared)
                 .number(trace_packet::first_packet_on_sequence, 1));
  flush();
}

PerfettoFile::TrackId PerfettoFile::add_track(const std::string& name, TrackId parent,
                                              std::uint32_t rank) {
  Message track;
  track.number(track_descriptor::uuid, ++tracks_).text(track_descriptor::name, name);
  if (parent == no_parent) {
    track.number(track_descriptor::child_ordering, track_descriptor::explicit_ordering);
  } else {
    track.number(track_descriptor::parent_uuid, parent)
        .number(track_descriptor::sibling_order_rank, rank);
  }
  add_packet(Message().message(trace_packet::track_descriptor, track));
  return tracks_;
}

void PerfettoFile::begin(TrackId track, std::uint64_t nanoseconds, const std::string& name,
                         std::span<const Detail> details) {
  add_event(track, nanoseconds, &name, details);
}

void PerfettoFile::end(TrackId track, std::uint64_t nanoseconds, std::span<const Detail> details) {
  add_event(track, nanoseconds, nullptr, details);
}

std::uint64_t PerfettoFile::intern(Interned& known, const std::string& name, Message& news,
                                   unsigned table) {
  const auto [entry, is_new] = known.try_emplace(name, known.size() + 1);
  if (is_new) {
    news.message(
        table, Message().number(interned_data::iid, entry->second).text(interned_data::name, name));
  }
  return entry->second;
}

void PerfettoFile::add_event(TrackId track, std::uint64_t nanoseconds, const std::string* name,
                             std::span<const Detail> details) {
  Message news;
  Message event;
  event.number(track_event::track_uuid, track)
      .number(track_event::type,
              name != nullptr ? track_event::slice_begin : track_event::slice_end);
  if (name != nullptr) {
    event.number(track_event::name_iid,
                 intern(event_names_, *name, news, interned_data::event_names));
  }
  for (const Detail& detail : details) {
    Message annotation;
    annotation.number(debug_annotation::name_iid, intern(detail_names_, detail.name, news,
                                                         interned_data::debug_annotation_names));
    if (const auto* number = std::get_if<std::int64_t>(&detail.value)) {
      annotation.number(debug_annotation::int_value, static_cast<std::uint64_t>(*number));
    } else if (const auto* address = std::get_if<Detail::Address>(&detail.value)) {
      annotation.number(debug_annotation::pointer_value, static_cast<std::uint64_t>(*address));
    } else {
      annotation.text(debug_annotation::string_value, std::get<const char*>(detail.value));
    }
    event.message(track_event::debug_annotations, annotation);
  }
  Message packet;
  packet.number(trace_packet::timestamp, nanoseconds)
      .number(trace_packet::sequence_flags, trace_packet::needs_incremental_state);
  if (!news.bytes().empty()) packet.message(trace_packet::interned_data, news);
  packet.message(trace_packet::track_event, event);
  add_packet(std::move(packet));
}

void PerfettoFile::add_packet(Message packet) {
  packet.number(trace_packet::trusted_packet_sequence_id, sequence);
  buffer_ += Message().message(trace::packet, packet).bytes();
  if (buffer_.size() >= buffer_bytes) flush();
}

void PerfettoFile::flush() {
  if (error_ != 0) give_up();
  if (!out_.write(buffer_.data(), static_cast<std::streamsize>(buffer_.size()))) {
    error_ = errno != 0 ? errno : EIO;
    std::error_code ignored;
    std::filesystem::resize_file(path_, written_, ignored);  // drops a packet that is cut short
    give_up();
  }
  written_ += buffer_.size();
  buffer_.clear();
}

void PerfettoFile::give_up() const {
  throw InputError("", fmt::format("cannot write the timeline to {} ({}): choose another folder, "
                                   "or trace less with --trace-window",
                                   path_.string(), std::generic_category().message(error_)));
}

}  // namespace pqvp
