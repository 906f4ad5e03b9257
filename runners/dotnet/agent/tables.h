// The agent's side of the shared memory.
#pragma once

#include "runners/counting/agent/shared_tables.h"
#include "runners/dotnet/agent/managed_tables.h"

namespace heaplight::agent::dotnet {

struct Tables : SharedTables {
  managed::Layout managed;
};

}  // namespace heaplight::agent::dotnet
