// Everything the agent keeps for a process. It is never destroyed: threads allocate until the process is gone.
#pragma once

#include <atomic>
#include <cstdint>
#include <cstdlib>
#include <optional>

#include "runners/dotnet/agent/code_map.h"
#include "runners/dotnet/agent/descriptions.h"
#include "runners/dotnet/agent/live_objects.h"
#include "runners/dotnet/agent/messages.h"
#include "runners/dotnet/agent/runtime.h"
#include "runners/dotnet/agent/stack_owners.h"
#include "runners/dotnet/agent/tables.h"
#include "runners/dotnet/agent/test_hooks.h"
#include "runners/dotnet/agent/test_window.h"
#include "runners/dotnet/agent/thread_state.h"
#include "runners/dotnet/agent/timekeeper.h"

namespace heaplight::agent::dotnet {

struct Agent {
  Runtime runtime;
  Tables tables;
  /// 0 to record every allocation.
  std::uint64_t sample_bytes;
  bool takes_plain_stacks = std::getenv(plain_stacks_variable) != nullptr;  // NOLINT(concurrency-mt-unsafe)

  /// The final collection has begun.
  std::atomic<bool> is_over = false;
  /// The runtime is trying to stop all threads.
  std::atomic<bool> is_suspending = false;
  /// Rises whenever an address or an id may come to mean something else.
  std::atomic<std::uint32_t> unloads = 0;

  Descriptions descriptions{runtime, tables};
  CodeMap code{runtime, descriptions};
  ThreadStates threads{tables, code};
  Timekeeper time{tables};
  LiveObjects objects{runtime, tables, threads, time, sample_bytes};

  TestWindow window{runtime, tables, time};
  StackOwners owners{tables, time};
  /// Absent for a whole program.
  std::optional<TestHooks> hooks;
};

}  // namespace heaplight::agent::dotnet
