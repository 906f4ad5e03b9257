// .NET 10 has a shortcut for boxes, delegates and reflection that allocates without telling a profiler. It may
// always decline, and its callers then take the usual way.
#pragma once

namespace heaplight::agent::dotnet {

/// Makes it decline, if the runtime has it. Call before any managed code runs, with an address in the runtime's
/// library. False if it is there and cannot be replaced.
bool disable_silent_allocator(const void* in_runtime);

}  // namespace heaplight::agent::dotnet
