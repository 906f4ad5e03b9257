// Numbers the functions, frames, stacks, threads, types and sites of a run, and emits each once.
// Only the run's thread may call it.
#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <span>
#include <string>

#include "runners/native/recording/agent_memory.h"
#include "runners/native/recording/notes.h"
#include "runners/runner.h"

namespace heaplight::runners::native {

/// The frames of one call instruction, which have consecutive ids, outermost first.
struct CallFrames {
  std::uint32_t first = 0;
  std::uint32_t count = 0;
  Binary::Kind binary_kind = Binary::Kind::other;
  /// The call goes on into a replacement allocator, whose insides are no part of a stack.
  bool enters_allocator = false;
  bool keeps_its_blocks = false;
};

struct ThreadIdentity {
  std::uint32_t process_id = 0;
  std::string process_name;
  std::uint32_t thread_id = 0;
  std::string name;
};

struct SiteKey {
  std::uint32_t thread = 0;
  std::uint32_t stack = 0;
  std::uint32_t type = 0;
  std::uint32_t size_class = 0;
};

class Catalog {
 public:
  /// Relative source paths are looked for under `project_root`.
  Catalog(std::filesystem::path project_root, Notes& notes);
  ~Catalog();
  Catalog(const Catalog&) = delete;
  Catalog& operator=(const Catalog&) = delete;

  CallFrames frames_of(const CodeAddress& call);
  std::uint32_t stack_of(std::uint32_t parent, const CallFrames& call);
  std::uint32_t add_thread(const ThreadIdentity& thread);
  /// `calls` starts at the leaf. 0 if the type is unknown.
  std::uint32_t type_of(std::span<const CodeAddress> calls, std::uint64_t size);
  std::uint32_t site_of(const SiteKey& key);

  /// Call before emitting a record that uses any of the ids above.
  void emit_new(RunHost& host);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace heaplight::runners::native
