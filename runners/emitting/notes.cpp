#include "runners/emitting/notes.h"

#include <utility>

#include "protocol/run.pb.h"
#include "runners/runner.h"

namespace heaplight::runners {

Problem agent_never_started(std::string next_step) {
  return {"The program ended before Heaplight's agent started in it, so nothing was counted.", std::move(next_step)};
}

Problem no_test_began(std::string next_step) {
  return {"Heaplight saw no test begin, so nothing was counted.", std::move(next_step)};
}

Problem warm_up_never_ended(std::string next_step) {
  return {"The program did not get past the test's warm-up, so nothing was counted.", std::move(next_step)};
}

void Notes::add(Level level, Problem problem) {
  // A build script can start a thousand programs with the same fault.
  constexpr std::size_t most_minor_notes = 10;
  const std::scoped_lock lock(mutex_);
  if (causes_.size() >= (level == Level::undercount ? 2 : 1) * most_minor_notes) return;
  if (causes_.insert(problem.cause).second) new_.emplace_back(level, std::move(problem));
}

void Notes::add_pause() {
  add(Level::info, {"Collection was stopped for part of this run, and nothing allocated then is counted.",
                    "The timeline marks when."});
}

void Notes::add_unprofiled_process(const std::string& reason) {
  add(Level::undercount, {"A process could not be profiled: " + reason + '.',
                          "Raise Heaplight's limits on open files, memory and file size (see ulimit) and run again."});
}

void Notes::emit_new(RunHost& host) {
  std::unique_lock lock(mutex_);
  const auto notes = std::exchange(new_, {});
  lock.unlock();
  for (const auto& [level, problem] : notes) emit_note({level, problem}, host);
}

void emit_note(const Note& note, RunHost& host) {
  records::Record record;
  record.mutable_note()->set_level(static_cast<records::Note::Level>(note.level));
  record.mutable_note()->set_cause(note.problem.cause);
  record.mutable_note()->set_next_step(note.problem.next_step);
  host.emit(record);
}

void emit_warning(Problem problem, RunHost& host) { emit_note({Notes::Level::warning, std::move(problem)}, host); }

}  // namespace heaplight::runners
