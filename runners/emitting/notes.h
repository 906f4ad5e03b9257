// What the reader of a profile should be told.
#pragma once

#include <cstdint>
#include <mutex>
#include <set>
#include <string>
#include <vector>

namespace heaplight::runners {

class RunHost;

struct Problem {
  std::string cause;
  std::string next_step;
};

// Three reasons for an empty profile, which any runtime can have. The next step is the runtime's own.
Problem agent_never_started(std::string next_step);
Problem no_test_began(std::string next_step);
Problem warm_up_never_ended(std::string next_step);

/// Collects notes from any thread, and keeps a flood of them from the reader.
class Notes {
 public:
  /// As in records::Note.
  enum class Level : std::uint8_t { info, warning, undercount };

  /// A cause is told once, however many processes meet it.
  void add(Level level, Problem problem);
  /// Says that the user stopped the counting for a while.
  void add_pause();
  /// Says that Heaplight lacked the resources for a process.
  void add_unprofiled_process(const std::string& reason);

  /// Call from the run's thread.
  void emit_new(RunHost& host);

 private:
  std::mutex mutex_;
  std::set<std::string> causes_;
  std::vector<std::pair<Level, Problem>> new_;
};

struct Note {
  Notes::Level level = Notes::Level::info;
  Problem problem;
};

void emit_note(const Note& note, RunHost& host);
void emit_warning(Problem problem, RunHost& host);

}  // namespace heaplight::runners
