#pragma once

#include <cstdint>
#include <vector>

#include "models/accelerators/shell/job_request.hpp"

namespace pqvp {

/// One burst of a stream.
struct Burst {
  std::uint32_t address;
  std::uint32_t offset;  ///< of its first byte in the stream
  std::uint32_t bytes;
  std::uint32_t beats;
};

/// One stream's FIFO, as credit that the DMA and the core give each other.
///
/// Inputs and the output are mirror images. A burst *supplies* the core, a beat each cycle, with
/// data or with room. The words that the core moves *release* a later burst, by making room for
/// all of it or by completing it. Times are worked out for runs of words, never word by word.
class StreamCredit {
 public:
  struct Geometry {
    bool output = false;
    std::uint32_t word_bytes = 0;
    std::uint32_t bus_bytes = 0;
    std::uint32_t fifo_bytes = 0;
    bool by_bytes = true;  ///< if not, a partial last beat or word takes the room of a whole one
  };

  void configure(const Geometry& geometry) { geometry_ = geometry; }

  /// Splits the descriptor into bursts, as pqvp_burst_splitter does.
  void plan(Descriptor descriptor, std::uint32_t burst_beats);
  /// `first` is the first cycle in which a burst may be issued, or a word be given.
  void open(Cycles first) {
    opened_ = first;
    release(first);
  }
  [[nodiscard]] bool is_open() const { return opened_ != Cycles::never(); }

  // The DMA's side.

  /// From when the next burst may be issued; `never` while the core has not released it.
  [[nodiscard]] Cycles released() const {
    return issued_ < released_ ? bursts_[issued_].released : Cycles::never();
  }
  [[nodiscard]] bool all_issued() const { return issued_ == bursts_.size(); }
  const Burst& issue() { return bursts_[issued_++]; }
  /// The beats of the oldest burst in flight begin in `first_beat`. Returns that burst.
  const Burst& supply(Cycles first_beat);

  // The core's side. `position` and `horizon` count the cycles of the present step.

  /// False if the step would move more words than the stream has.
  bool begin_step(const Words& words);
  [[nodiscard]] bool active() const { return left_in_run_ != 0; }
  /// Where the next word of an active stream moves.
  [[nodiscard]] std::int64_t next_word() const { return next_; }
  /// The core can go up to, but not into, this cycle with what is known of this stream, and no
  /// burst is released before the last cycle on the way.
  [[nodiscard]] std::int64_t horizon();
  /// Moves the words that lie before `horizon`. Returns the earliest cycle at which a step without
  /// stalls could have begun for them to be in time.
  Cycles move(std::int64_t horizon);
  /// Releases the bursts for which enough words have moved; they may be issued from `cycle`.
  void release(Cycles cycle) {
    for (; released_ < bursts_.size() && bursts_[released_].needs_words <= moved_; ++released_) {
      bursts_[released_].released = cycle;
    }
    if (exhausted()) emptied_ = std::min(emptied_, cycle);
  }
  [[nodiscard]] bool exhausted() const { return moved_ == words_; }
  /// The first cycle in which it was known to be so.
  [[nodiscard]] Cycles exhausted_from() const { return emptied_; }

 private:
  struct Planned : Burst {
    std::uint32_t needs_words;     ///< moved by the core before it is released
    std::uint32_t supplies_words;  ///< that the core can have moved once it has passed
    Cycles released;
    Cycles usable;  ///< the cycle after its first beat
  };

  /// The first cycle in which the core can move `word`, whose last byte `burst` supplies.
  [[nodiscard]] Cycles usable(const Planned& burst, std::uint32_t word) const;

  /// `move` for a horizon beyond the present run, which only words that need no burst can have.
  Cycles move_free_runs(std::int64_t horizon);

  Geometry geometry_;
  std::uint32_t bytes_ = 0;
  std::uint32_t room_bytes_ = 0;  ///< that its words need in the FIFO
  std::uint32_t words_ = 0;
  std::uint32_t free_words_ = 0;  ///< that need no burst: the output's first FIFO-full
  std::uint32_t moved_ = 0;
  Cycles opened_;
  Cycles emptied_;

  // supplying_ <= supplied_ <= issued_ <= released_, all indices into bursts_.
  std::vector<Planned> bursts_;
  std::size_t supplying_ = 0;
  std::size_t supplied_ = 0;
  std::size_t issued_ = 0;
  std::size_t released_ = 0;

  // The step's words, as runs of evenly spaced ones.
  std::int64_t next_ = 0;
  std::uint32_t stride_ = 1;
  std::uint32_t left_in_run_ = 0;
  std::uint32_t runs_left_ = 0;
  Words pattern_;
};

}  // namespace pqvp
