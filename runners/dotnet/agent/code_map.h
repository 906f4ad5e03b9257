// What the agent knows of each return address: its shared place and how to step over its frame.
#pragma once

#include <cstdint>
#include <mutex>
#include <unordered_map>

#include "runners/counting/agent/frame_rule.h"
#include "runners/counting/agent/id_map.h"
#include "runners/counting/agent/pages.h"
#include "runners/dotnet/agent/descriptions.h"
#include "runners/dotnet/agent/runtime.h"

namespace heaplight::agent::dotnet {

/// Any thread may call it.
class CodeMap {
 public:
  CodeMap(const Runtime& runtime, Descriptions& descriptions) : runtime_(runtime), descriptions_(descriptions) {}

  CodePoint find(std::uintptr_t return_address);

  // Call before the code's memory can be used again.
  /// False if nothing was known of it.
  bool forget(FunctionId function);
  void forget_all();

 private:
  const Runtime& runtime_;
  Descriptions& descriptions_;
  std::mutex mutex_;
  std::unordered_map<std::uintptr_t, CodePoint> points_;
  std::unordered_multimap<FunctionId, std::uintptr_t> addresses_;
};

/// One thread's copy of what it has found in a CodeMap.
class CodeCache {
 public:
  explicit CodeCache(CodeMap& map) : map_(map) {}

  CodePoint find(std::uintptr_t return_address, const SharedTables& /*tables*/) {
    const std::uint32_t id = ids_.find(return_address);
    return id != 0 ? points_[id - 1] : learn(return_address);
  }

  void clear() {
    ids_.clear();
    points_.resize(0);
  }

 private:
  CodePoint learn(std::uintptr_t return_address);

  CodeMap& map_;
  IdMap ids_;
  PageVector<CodePoint> points_;
};

}  // namespace heaplight::agent::dotnet
