// Turns one process's counters into changes per site. Only the run's thread may call it.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "runners/native/recording/agent_memory.h"
#include "runners/native/recording/catalog.h"
#include "runners/native/recording/stack_resolver.h"

namespace heaplight::runners::native {

struct Counts {
  std::int64_t allocated_bytes = 0;
  std::int64_t allocated_objects = 0;
  std::int64_t freed_bytes = 0;
  std::int64_t freed_objects = 0;
  std::int64_t temporary_objects = 0;

  bool operator==(const Counts&) const = default;
};

struct SiteChange {
  std::uint32_t site;
  Counts counts;
};

struct SiteBytes {
  std::uint32_t site;
  std::int64_t bytes;
};

class ProcessReader {
 public:
  ProcessReader(std::shared_ptr<const AgentMemory> memory, Binaries& binaries, Catalog& catalog);

  [[nodiscard]] const AgentMemory& memory() const { return *memory_; }

  /// Appends what has changed since the last call.
  void read_changes(std::vector<SiteChange>& changes);

  /// Call after the last `read_changes`. Frees what the runtime keeps for itself, such as the buffer of
  /// standard output: those are not the user's leaks.
  void release_runtime_blocks(std::vector<SiteChange>& changes) const;

  /// Who held what at the peak, if there has been a new one since the last call.
  std::optional<std::vector<SiteBytes>> read_new_peak(bool even_if_not_new);

  /// Whether some of the memory made no sense, and was left out.
  [[nodiscard]] bool is_damaged() const { return is_damaged_; }

 private:
  struct KnownCounter {
    ResolvedSite site;
    Counts reported;
    std::int64_t freed_bytes = 0, freed_objects = 0;
  };

  std::shared_ptr<const AgentMemory> memory_;
  StackResolver stacks_;
  /// By the agent's ids.
  std::vector<KnownCounter> counters_;
  std::uint32_t peak_generation_ = 0;
  bool is_damaged_ = false;
};

}  // namespace heaplight::runners::native
