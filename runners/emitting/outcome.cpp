#include "runners/emitting/outcome.h"

#include <fmt/format.h>

#include <utility>

#include "protocol/run.pb.h"

namespace heaplight::runners {

static_assert(static_cast<int>(RunResult::stopped) == records::Outcome::Result_MAX);

RunResult Ending::result() const {
  if (was_stopped) return RunResult::stopped;
  return status.signal != 0 ? RunResult::crashed : RunResult::exited;
}

Verdict failure(std::string cause, std::string next_step) {
  return {RunResult::failed, Problem{std::move(cause), std::move(next_step)}};
}

Verdict exit_during_test(const Ending& ending, std::string_view suspects) {
  return failure(fmt::format("The program exited with status {} in the middle of the test.", ending.status.code),
                 fmt::format("The profile ends there. Look for {}.", suspects));
}

void emit_outcome(RunResult result, const Ending& ending, RunHost& host) {
  records::Record record;
  records::Outcome& outcome = *record.mutable_outcome();
  outcome.set_result(static_cast<records::Outcome::Result>(result));
  outcome.set_exit_code(ending.status.code);
  outcome.set_signal(ending.status.signal);
  outcome.set_duration_ns(ending.duration_ns);
  outcome.set_operations(ending.operations);
  host.emit(record);
}

}  // namespace heaplight::runners
