// Where the modules are that a scan treats in a way of their own. None of them is ever unloaded.
#pragma once

#include "runners/native/agent/leaks/range.h"

namespace heaplight::agent {

struct RuntimeModules {
  Range executable, agent, loader, libc;
  /// Empty unless `malloc` comes from a library that is nothing but an allocator, such as jemalloc.
  Range allocator;
  bool is_found = false;
};

extern constinit RuntimeModules runtime_modules;

/// Call before `main`: later, another thread may hold the loader's lock for good.
void find_runtime_modules();

}  // namespace heaplight::agent
