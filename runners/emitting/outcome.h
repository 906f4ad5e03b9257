// The last record of a run.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "runners/emitting/notes.h"
#include "runners/process/child.h"
#include "runners/runner.h"

namespace heaplight::runners {

/// As in records::Outcome.
enum class RunResult : std::uint8_t { exited, passed, failed, skipped, crashed, stopped };

/// How a recorded process ended. Each runner adds what it needs to judge a test.
struct Ending {
  ExitStatus status;
  std::uint64_t duration_ns = 0;
  std::uint64_t operations = 0;  ///< Of a benchmark.
  bool was_stopped = false;

  /// By the user or a signal, so that what a test framework has said does not count.
  [[nodiscard]] bool was_cut_short() const { return was_stopped || status.signal != 0; }
  /// That of a program, or of a test that was cut short.
  [[nodiscard]] RunResult result() const;
};

struct Verdict {
  RunResult result = RunResult::failed;
  std::optional<Problem> warning;  ///< When the framework's own output does not explain the result.
};

/// A test that has failed, for a reason that the user must be told.
Verdict failure(std::string cause, std::string next_step);

/// The process ended while a test ran. `suspects` is what to look for, such as "a call to exit".
Verdict exit_during_test(const Ending& ending, std::string_view suspects);

void emit_outcome(RunResult result, const Ending& ending, RunHost& host);

}  // namespace heaplight::runners
