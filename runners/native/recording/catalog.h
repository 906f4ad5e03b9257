// Defines the functions, frames and types of the code that a run has seen.
// Only the run's thread may call it.
#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <span>
#include <string>

#include "runners/emitting/definitions.h"
#include "runners/emitting/notes.h"
#include "runners/native/recording/loaded_code.h"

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

class Catalog {
 public:
  /// Relative source paths are looked for under `project_root`.
  Catalog(std::filesystem::path project_root, Notes& notes);
  ~Catalog();
  Catalog(const Catalog&) = delete;
  Catalog& operator=(const Catalog&) = delete;

  CallFrames frames_of(const CodeAddress& call);
  std::uint32_t stack_of(std::uint32_t parent, const CallFrames& call);
  /// `calls` starts at the leaf. 0 if the type is unknown.
  std::uint32_t type_of(std::span<const CodeAddress> calls, std::uint64_t size);

  Definitions& definitions();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace heaplight::runners::native
