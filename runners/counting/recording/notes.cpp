#include "runners/counting/recording/notes.h"

#include <utility>

#include "protocol/run.pb.h"
#include "runners/runner.h"

namespace heaplight::runners {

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
  for (const auto& [level, problem] : notes) {
    records::Record record;
    record.mutable_note()->set_level(static_cast<records::Note::Level>(level));
    record.mutable_note()->set_cause(problem.cause);
    record.mutable_note()->set_next_step(problem.next_step);
    host.emit(record);
  }
}

}  // namespace heaplight::runners
