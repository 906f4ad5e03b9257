// Adds up what the processes of a run have lost, and decides whether the run knows its leaks.
// Only the run's thread may call it.
#pragma once

#include <optional>
#include <vector>

#include "runners/counting/recording/process_reader.h"
#include "runners/emitting/notes.h"
#include "runners/runner.h"

namespace heaplight::runners::native {

class LeakTables {
 public:
  LeakTables(bool is_test, bool is_sampled) : is_test_(is_test), is_sampled_(is_sampled) {}

  /// Call once for each process, when it has ended. `holds_peak` is whether its heap got highest so far.
  void add(ProcessReader& process, bool holds_peak);

  /// Emits no table if the leaks are unknown.
  void emit(RunHost& host, Notes& notes) const;

 private:
  bool is_test_;
  bool is_sampled_;
  /// Of the process that the run is about: the test's, or the one with the largest heap.
  std::optional<agent::shared::LeakScan> main_scan_;
  std::vector<SiteLoss> losses_;
  /// What was left in use by other processes, which had no scan.
  agent::shared::Lost unscanned_{};
};

}  // namespace heaplight::runners::native
