// Forces collections, on a thread of its own, since the runtime allows that to no thread that runs managed code.
#pragma once

#include "runners/dotnet/agent/managed_tables.h"
#include "runners/dotnet/agent/runtime.h"

namespace heaplight::agent::dotnet {

/// Starts the thread, which obeys `header.ask_for_collection`. Both arguments must last as long as the process.
void serve_collections(const Runtime& runtime, managed::Header& header);

/// Only for a callback during which the runtime can collect.
void collect_and_wait(managed::Header& header);

}  // namespace heaplight::agent::dotnet
