// Tells apart the processes that wrote to one log. Go's lines do not name theirs, so this goes by the prefixes of the
// lines, and by each process counting its collections and its seconds upwards.
#pragma once

#include <vector>

#include "daemon/formats/gctrace/gc_log.h"

namespace heaplight::formats {

struct TracedProcess {
  /// A scavenger's line has no time, so it gets that of the end of the collection before it.
  struct Scavenge {
    const ScavengerLine* line = nullptr;
    std::uint64_t time_ns = 0;
  };

  std::uint64_t writer = 0;
  std::vector<const GcLine*> collections;  ///< At least one, in order of time.
  std::vector<Scavenge> scavenges;
};

/// In the order of their first collections. They point into `log`.
std::vector<TracedProcess> processes_of(const GcLog& log);

}  // namespace heaplight::formats
