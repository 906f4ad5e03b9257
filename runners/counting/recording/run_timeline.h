// Puts what the processes of a run report on one time axis, and emits it as epochs and gauges.
// Only the run's thread may call it.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "runners/counting/recording/process_reader.h"
#include "runners/emitting/header.h"
#include "runners/runner.h"

namespace heaplight::records {
class Header;
}

namespace heaplight::runners {

class RunTimeline {
 public:
  /// Declares the metrics in `header`.
  RunTimeline(records::Header& header, HeapMetrics known, RunHost& host);

  /// Times are on the agents' clock. Unless this is called first, the origin is the earliest moment.
  void set_origin(std::uint64_t clock_ns) { origin_ns_ = origin_ns_.value_or(clock_ns); }
  [[nodiscard]] std::uint64_t since_origin(std::uint64_t clock_ns) const;

  void add(int process, std::vector<Moment> moments);
  /// Emits all that was added, in order of time.
  void emit();
  void emit_mark(std::uint64_t clock_ns, const std::string& control);

 private:
  struct Level {
    std::int64_t live_bytes = 0, live_objects = 0, rss_bytes = 0;
  };

  void emit_epoch(std::uint64_t end_ns, const std::vector<SiteChange>& changes);

  RunHost& host_;
  HeapMetrics known_;
  std::optional<std::uint64_t> origin_ns_;
  std::uint64_t latest_ns_ = 0;
  std::vector<std::pair<int, Moment>> pending_;
  std::map<int, Level> levels_;
  Level sum_;
};

}  // namespace heaplight::runners
