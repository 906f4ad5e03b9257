// Follows the counted objects through collections. They are kept by generation, so a collection costs time only for
// those that it looks at. Only the collector's thread may call it.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "runners/dotnet/agent/runtime.h"
#include "runners/dotnet/agent/survivors.h"
#include "runners/dotnet/agent/tables.h"
#include "runners/dotnet/agent/thread_state.h"
#include "runners/dotnet/agent/timekeeper.h"

namespace heaplight::agent::dotnet {

class LiveObjects {
 public:
  LiveObjects(const Runtime& runtime, const Tables& tables, const ThreadStates& threads, Timekeeper& time,
              std::uint64_t sample_bytes)
      : runtime_(runtime), tables_(tables), threads_(threads), time_(time), sample_bytes_(sample_bytes) {}

  void begin_collection(std::uint32_t generation, bool is_forced);
  Survivors& survivors() { return survivors_; }
  void end_collection();

 private:
  /// Counts each as freed, or files it under its generation. Returns how many were freed.
  std::int64_t sort_out(std::span<const LiveObject> objects, bool are_new);

  const Runtime& runtime_;
  const Tables& tables_;
  const ThreadStates& threads_;
  Timekeeper& time_;
  std::uint64_t sample_bytes_;

  Survivors survivors_;
  std::array<std::vector<LiveObject>, managed::oldest_generation + 1> generations_;
  /// By type.
  std::vector<managed::Amount> survived_, collected_;
  managed::Collection collection_;
  /// It is on the timeline, or can free something that is.
  bool is_of_interest_ = false;
};

}  // namespace heaplight::agent::dotnet
