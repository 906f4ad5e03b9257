// Tells the test's stacks from the framework's. Any thread may call it.
#pragma once

#include <cstdint>
#include <mutex>
#include <vector>

#include "runners/dotnet/agent/messages.h"
#include "runners/dotnet/agent/tables.h"
#include "runners/dotnet/agent/timekeeper.h"

namespace heaplight::agent::dotnet {

/// It fits in a node of a trie, where 0 means that nobody has asked yet.
struct StackOwner {
  bool is_known = false;
  /// What it allocates counts while the test is running.
  bool is_tests = false;
  /// It is the user's code on a thread of its own, so it also counts between two hooks.
  bool is_background = false;
  bool is_in_hook = false;
};

class StackOwners {
 public:
  StackOwners(const Tables& tables, Timekeeper& time) : tables_(tables), time_(time) {}

  StackOwner owner_of(std::uint32_t shared_node);

 private:
  Role role_of(std::uint32_t method);

  const Tables& tables_;
  Timekeeper& time_;
  std::mutex mutex_;
  std::vector<Role> roles_;  ///< By method.
};

}  // namespace heaplight::agent::dotnet
