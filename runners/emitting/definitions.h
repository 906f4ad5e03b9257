// Numbers the functions, frames, stacks, threads, types and sites of a run, and emits each once.
// Only the run's thread may call it.
#pragma once

#include <cstdint>
#include <memory>

#include "runners/runner.h"

namespace heaplight::records {
class Frame;
class Function;
class Thread;
class Type;
}  // namespace heaplight::records

namespace heaplight::runners {

struct SiteKey {
  std::uint32_t thread = 0;
  std::uint32_t stack = 0;
  std::uint32_t type = 0;
  std::uint32_t size_class = 0;
};

class Definitions {
 public:
  Definitions();
  ~Definitions();
  Definitions(const Definitions&) = delete;
  Definitions& operator=(const Definitions&) = delete;

  // Each of these gives the next id of its kind.
  std::uint32_t add(records::Function function);
  std::uint32_t add(records::Frame frame);
  std::uint32_t add(records::Type type);
  std::uint32_t add(records::Thread thread);

  // These give the same id for the same arguments.
  std::uint32_t stack_of(std::uint32_t parent, std::uint32_t frame);
  std::uint32_t site_of(const SiteKey& key);

  /// Call before emitting a record that uses any of the ids above.
  void emit_new(RunHost& host);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace heaplight::runners
