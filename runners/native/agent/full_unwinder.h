// Walks a stack that StackWalker cannot, with libgcc. For one thread. Valid when zeroed.
#pragma once

#include <cstdint>

#include "runners/counting/agent/pages.h"
#include "runners/counting/agent/stack_trie.h"
#include "runners/native/agent/code_map.h"

namespace heaplight::agent {

class FullUnwinder {
 public:
  /// From the frame with the return address `leaf`.
  StackTrie::Index walk(std::uintptr_t leaf, StackTrie& trie, CodeMap& code, const SharedTables& tables);

 private:
  PageVector<std::uintptr_t> addresses_;  // Leaf first.
};

}  // namespace heaplight::agent
