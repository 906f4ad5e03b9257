// Decides when to visit a VM's isolates, and what for: their traces, a control, an inquiry or the end.
#pragma once

#include <chrono>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "runners/dart/recording/chart.h"
#include "runners/dart/recording/heaps.h"
#include "runners/dart/recording/recording.h"
#include "runners/dart/recording/traces.h"
#include "runners/dart/service/instances.h"
#include "runners/inquiry.h"

namespace heaplight::runners::dart {

/// The user has stopped the run, and the VM is too slow to wait for.
class GaveUp : public std::exception {};

/// Any method may throw VmGone or GaveUp.
class Recorder {
 public:
  enum class Mode : std::uint8_t { launched, attached };

  /// `on_wait` is called every few milliseconds of any wait.
  Recorder(const std::string& address, Mode mode, const Subject& subject, std::function<void()> on_wait, RunHost& host);

  /// Waits until there is a program, and completes the header but for its command. Emits nothing.
  void prepare(records::Header& header);
  /// Returns within moments, unless there is work.
  void step();
  /// Takes the last census, if it is still recording.
  void finish();
  /// Undoes what it changed in the VM. Throws nothing.
  void leave();
  /// Says what is missing, if it is still recording.
  void note_early_end();

  [[nodiscard]] bool is_asked_to_stop() const;
  /// The program or the run has ended, so nothing more will be recorded.
  [[nodiscard]] bool has_finished() const { return has_finished_; }
  /// But for the status.
  [[nodiscard]] Recorded recorded() const;

 private:
  void wait();
  void check_patience();
  void turn_profiler_on();
  void begin();
  void end();
  bool is_drain_due();
  void visit();
  /// Of the isolates that have halted, one for each heap.
  std::vector<Isolate*> enter_heaps();
  /// Returns how many traces there were.
  std::int64_t drain();
  void census(const std::string& control);
  void answer(Inquiry& inquiry);
  Inquiry::Answer answer_to(const InstancesQuestion& question);
  Inquiry::Answer answer_to(const InstanceQuestion& question);
  Inquiry::Answer answer_to(const TraceOrder& order);

  RunHost& host_;
  Mode mode_;
  bool is_test_;
  std::function<void()> on_wait_;
  std::optional<Clock::time_point> stop_deadline_;
  std::optional<Clock::time_point> inquiry_deadline_;
  bool is_recording_ = false;
  bool has_finished_ = false;
  bool is_leaving_ = false;

  Journal journal_;
  Project project_;
  Chart chart_;
  VmService vm_;
  Isolates isolates_;
  Heaps heaps_;
  Traces traces_;
  Inspector inspector_;

  std::int64_t process_ = 0;
  std::int64_t ring_slots_ = 0;
  bool was_paused_ = false;
  bool has_turned_profiler_on_ = false;
  std::vector<std::string> groups_;  ///< By thread, from 1.
  std::optional<std::string> control_;
  Clock::time_point next_drain_;
  std::int64_t used_at_drain_ = -1;
  Recorded recorded_;
};

}  // namespace heaplight::runners::dart
