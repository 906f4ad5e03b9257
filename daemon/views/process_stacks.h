// A selection's call tree in which no two processes share a stack.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "daemon/views/selection.h"

namespace heaplight::views {

class ProcessStacks {
 public:
  struct Process {
    std::uint32_t id = 0;
    std::string_view name;
    std::size_t first_stack = 0;
    std::size_t end_stack = 0;
  };

  /// The selection must outlive it.
  explicit ProcessStacks(const Selection& selection);
  ProcessStacks(const ProcessStacks&) = delete;
  ProcessStacks& operator=(const ProcessStacks&) = delete;

  [[nodiscard]] const profile::CallTree& tree() const { return *tree_; }
  [[nodiscard]] const std::vector<Process>& processes() const { return processes_; }

 private:
  void copy_stacks(const Selection& selection, const std::vector<std::uint32_t>& process_of_thread);

  std::vector<Process> processes_;
  profile::ShownStacks copies_;
  std::optional<profile::CallTree> tree_;
};

}  // namespace heaplight::views
