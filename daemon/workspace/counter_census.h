// Takes the censuses of a run whose runner has only counters. One thread at a time may use it.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <utility>

#include "daemon/profile/builder.h"

namespace heaplight::workspace {

/// Whether the counters of this run know types, and are up to date at the mark of a control.
bool needs_counter_census(const profile::Profile& profile);

class CounterCensus {
 public:
  /// Of the counters as they are now. `control` is empty at the end of the run.
  records::Record take(const profile::Builder& builder, const std::string& control, std::uint64_t time_ns);

 private:
  struct Sums {
    std::int64_t live_objects = 0;
    std::int64_t live_bytes = 0;
    std::int64_t allocated_objects = 0;
    std::int64_t allocated_bytes = 0;
  };
  using SumsByKind = std::map<std::pair<profile::TypeId, profile::ThreadId>, Sums>;

  static SumsByKind sums_of(const profile::Profile& profile);

  SumsByKind at_reset_;
};

}  // namespace heaplight::workspace
