// Picks the runtime's lines out of a log that may hold anything else, in the order that they were written.
#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <string>
#include <string_view>

#include "daemon/formats/gctrace/trace_lines.h"
#include "daemon/formats/lines.h"

namespace heaplight::formats {

/// Counts the lines of one kind that other output has torn apart, each once, whichever of its ends survived.
class TornLines {
 public:
  void add_head(std::size_t line_number);
  void add_tail(std::size_t line_number);
  void add_whole() { awaits_tail_ = false; }

  [[nodiscard]] std::size_t count() const { return count_; }
  [[nodiscard]] std::size_t first_line() const { return first_line_; }

 private:
  std::size_t count_ = 0;
  std::size_t first_line_ = 0;
  bool awaits_tail_ = false;
};

struct GcLog {
  template <class Line>
  struct Entry {
    Line line;
    std::uint64_t writer = 0;  ///< A hash of what the line's prefix calls its process; 0 if nothing.
    std::size_t position = 0;  ///< Among the entries of both kinds.
  };

  /// Takes what it can use of the current line.
  void read(const Lines& lines);

  std::string name;
  std::deque<Entry<GcLine>> collections;
  std::deque<Entry<ScavengerLine>> scavenges;
  TornLines torn_collections;
  TornLines torn_scavenges;
  std::size_t periodic_count = 0;  ///< Of `GC forced` lines.
};

}  // namespace heaplight::formats
