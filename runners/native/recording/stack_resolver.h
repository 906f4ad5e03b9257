// Turns the nodes of one process's tries into the run's sites. Only the run's thread may call it.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <unordered_map>
#include <vector>

#include "runners/counting/recording/process_reader.h"
#include "runners/native/recording/catalog.h"
#include "runners/native/recording/loaded_code.h"

namespace heaplight::runners::native {

class StackResolver {
 public:
  StackResolver(const AgentMemory& memory, Binaries& binaries, Catalog& catalog);

  ResolvedSite site_of(std::uint32_t counter);

 private:
  struct Place {
    std::uint32_t thread = 0;  ///< 0 until the node is resolved.
    std::uint32_t stack = 0;
    std::uint32_t location = 0;  ///< The latest that is not the agent's; 0 at the root.
    std::uint32_t caller = 0;    ///< The node whose place has the location before that.
    bool in_allocator = false;
    bool in_keeper = false;
    bool is_runtime_owned = false;
  };

  struct Call {
    CodeAddress address;
    CallFrames frames;
  };

  const Place* place_of(std::uint32_t node);
  std::optional<Place> root_place(std::uint32_t thread);
  std::optional<Place> child_place(std::uint32_t parent_node, std::uint32_t location);
  const Call* call_at(std::uint32_t location);
  /// Those that led from the place on to the location `next`, or with 0 to the allocator.
  std::span<const Call> tail_calls_from(const Place& place, std::uint32_t next);
  std::uint32_t stack_with(const Place& place, std::span<const Call> tail_calls);
  std::uint32_t type_at(const Place& place, std::span<const Call> tail_calls, std::uint64_t size);

  const AgentMemory* memory_;
  Binaries* binaries_;
  Catalog* catalog_;
  // By the agent's ids.
  AgentMemory::Path path_;  ///< Kept for its capacity.
  std::vector<Place> places_;
  std::vector<std::optional<Call>> calls_;
  std::unordered_map<std::uint64_t, std::vector<Call>> tail_calls_;
};

}  // namespace heaplight::runners::native
