// Collects what the reader of a profile should be told. Any thread may call it.
#pragma once

#include <cstdint>
#include <mutex>
#include <set>
#include <string>
#include <vector>

namespace heaplight::runners {
class RunHost;
}

namespace heaplight::runners {

struct Problem {
  std::string cause;
  std::string next_step;
};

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

}  // namespace heaplight::runners
