// The run's clock, and what is drawn against it: gauges, collections and marks.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "protocol/run.pb.h"
#include "runners/go/recording/agent_link.h"
#include "runners/runner.h"

namespace heaplight::runners::go {

class Timeline {
 public:
  explicit Timeline(RunHost& host) : host_(host) {}

  /// A benchmark begins and ends once for each round that is recorded. The clock stands still between them.
  void begin(std::uint64_t clock_ns, std::uint64_t collections);
  void end(std::uint64_t clock_ns, std::uint64_t collections);

  /// The time in the run, which never goes back.
  std::uint64_t advance_to(std::uint64_t clock_ns);
  [[nodiscard]] std::uint64_t duration_ns() const { return latest_ns_; }

  void hear_gauges(Message gauges);
  void hear_trace_line(Message trace_line);
  void mark(std::uint64_t clock_ns, const std::string& control);
  void emit_new();

  /// Whether any tiny object was put into another's block while the run was recorded.
  [[nodiscard]] bool has_shared_blocks() const { return has_shared_blocks_; }

 private:
  struct Reading {
    std::uint64_t time_ns, heap_bytes, heap_objects, goal_bytes, resident_bytes;
  };

  [[nodiscard]] std::uint64_t time_of(std::uint64_t clock_ns) const;

  RunHost& host_;
  std::uint64_t began_clock_ns_ = 0;
  std::uint64_t began_ns_ = 0;
  std::uint64_t latest_ns_ = 0;
  bool is_running_ = false;
  /// The collections that count are those after the first number, up to the second.
  std::uint64_t collections_before_ = 0;
  std::uint64_t last_collection_ = 0;
  std::optional<std::uint64_t> first_tiny_objects_;
  bool has_shared_blocks_ = false;
  std::vector<Reading> readings_;
  records::Record collections_;
};

}  // namespace heaplight::runners::go
