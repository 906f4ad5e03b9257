// Reads every process of a run and emits what has changed. Only the run's thread may call it.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "runners/counting/recording/process_reader.h"
#include "runners/counting/recording/run_timeline.h"
#include "runners/emitting/notes.h"
#include "runners/native/recording/catalog.h"
#include "runners/native/recording/leak_tables.h"
#include "runners/runner.h"

namespace heaplight::records {
class Header;
}

namespace heaplight::runners::native {

/// What the processes that have ended had to say.
struct ProcessTotals {
  int processes = 0;
  int tests_begun = 0;
  int tests_ended = 0;
  std::uint64_t outsider_objects = 0;
};

class Collector {
 public:
  /// Declares in `header` what the run knows. With `is_test`, the timeline is that of the test alone.
  Collector(records::Header& header, bool is_test, Binaries& binaries, Notes& notes, RunHost& host);

  void add_process(std::shared_ptr<const AgentMemory> memory);

  /// Takes a reading for the gauges only.
  void sample();
  /// Closes an epoch. With `is_last`, every process counts as ended.
  void collect(bool is_last);
  void mark(const std::string& control);

  /// The length of the timeline so far.
  [[nodiscard]] std::uint64_t duration_ns() const { return timeline_.since_origin(now_ns_); }
  [[nodiscard]] const ProcessTotals& totals() const { return totals_; }

 private:
  struct Process {
    ProcessReader reader;
    int number;
    bool has_ended = false;
  };

  void read_clock();
  /// In a test, the script around it and the time before and after it have no place on the timeline.
  [[nodiscard]] bool is_on_timeline(const Process& process) const;
  void update_peak(Process& process);
  void note_gaps(const ProcessReader& reader);

  bool is_test_;
  Binaries& binaries_;
  Notes& notes_;
  RunHost& host_;
  Catalog catalog_;
  RunTimeline timeline_;
  LeakTables leaks_;
  std::uint64_t now_ns_ = 0;
  std::vector<Process> processes_;
  ProcessTotals totals_;
  /// The run's peak is that of the process with the highest.
  int peak_process_ = 0;
  std::int64_t peak_bytes_ = 0;
};

}  // namespace heaplight::runners::native
