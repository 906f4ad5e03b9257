// Finds the agent, and tells which programs it can enter.
#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "runners/emitting/notes.h"
#include "runners/process/descriptor.h"

namespace heaplight::runners::native {

class Preload {
 public:
  /// Throws UserError if the agent is not installed beside this executable.
  Preload();

  /// The agent's entry in LD_PRELOAD. It works while this object lasts.
  [[nodiscard]] const std::string& entry() const { return entry_; }

  /// Why preloading would not work for `program`, or would break it.
  [[nodiscard]] std::optional<Problem> obstacle_in(const std::filesystem::path& program) const;

 private:
  std::string entry_;
  Descriptor folder_;
};

}  // namespace heaplight::runners::native
