// Reads every process of a run and emits what has changed. Only the run's thread may call it.
#pragma once

#include <chrono>
#include <cstdint>
#include <memory>
#include <vector>

#include "runners/native/recording/catalog.h"
#include "runners/native/recording/notes.h"
#include "runners/native/recording/process_reader.h"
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
  /// Declares the metrics in `header`.
  Collector(records::Header& header, Binaries& binaries, Notes& notes, RunHost& host);

  void add_process(std::shared_ptr<const AgentMemory> memory);

  /// Closes an epoch at `time` since the start. With `is_last`, every process counts as ended.
  void collect(std::chrono::nanoseconds time, bool is_last);

  [[nodiscard]] const ProcessTotals& totals() const { return totals_; }

 private:
  struct Process {
    ProcessReader reader;
    int number;
    bool has_ended = false;
  };

  void emit_epoch(std::chrono::nanoseconds time, const std::vector<SiteChange>& changes);
  void update_peak(Process& process);
  void note_gaps(const ProcessReader& reader);

  Binaries& binaries_;
  Notes& notes_;
  RunHost& host_;
  Catalog catalog_;
  std::vector<Process> processes_;
  ProcessTotals totals_;
  /// The run's peak is that of the process with the highest.
  int peak_process_ = 0;
  std::int64_t peak_bytes_ = 0;
};

}  // namespace heaplight::runners::native
