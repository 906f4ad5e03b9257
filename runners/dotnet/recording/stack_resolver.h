// Turns the agent's counters into the run's sites. Only the run's thread may call it.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "runners/dotnet/recording/catalog.h"
#include "runners/dotnet/recording/managed_memory.h"
#include "runners/emitting/definitions.h"

namespace heaplight::runners::dotnet {

class StackResolver {
 public:
  StackResolver(const ManagedMemory& memory, Catalog& catalog, Definitions& definitions)
      : memory_(memory), catalog_(catalog), definitions_(definitions) {}

  /// 0 if the agent's memory makes no sense.
  std::uint32_t site_of(std::uint32_t counter);

 private:
  struct Place {
    std::uint32_t thread = 0;  ///< 0 until the node is resolved.
    /// Up to its latest managed frame.
    std::uint32_t stack = 0;
    /// Up to the method that an allocation here is charged to.
    std::uint32_t allocating_stack = 0;
    /// Up to the caller of the async method that is being started.
    std::uint32_t async_caller = 0;
    Part part = Part::plain;
  };

  const Place* place_of(std::uint32_t node);
  std::optional<Place> child_place(const Place& parent, std::uint32_t location);

  const ManagedMemory& memory_;
  Catalog& catalog_;
  Definitions& definitions_;
  AgentMemory::Path path_;     ///< Kept for its capacity.
  std::vector<Place> places_;  ///< By node.
};

}  // namespace heaplight::runners::dotnet
