// Turns one process's counters into changes per site. Only the run's thread may call it.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <utility>
#include <vector>

#include "runners/counting/recording/agent_memory.h"
#include "runners/emitting/notes.h"

namespace heaplight::runners {

using agent::shared::Counts;

struct ResolvedSite {
  std::uint32_t id = 0;  ///< 0 if the agent's memory makes no sense.
  /// The runtime keeps what is allocated here for itself.
  bool is_runtime_owned = false;
};

struct SiteChange {
  std::uint32_t site;
  Counts counts;
};

struct SiteBytes {
  std::uint32_t site;
  std::int64_t bytes;
};

struct SiteLoss {
  std::uint32_t site;
  agent::shared::Lost lost;
};

/// A point of one process's timeline.
struct Moment {
  std::uint64_t time_ns = 0;
  std::int64_t live_bytes = 0;
  std::int64_t live_objects = 0;
  std::int64_t rss_bytes = 0;  ///< 0 if it was not read.
  std::vector<SiteChange> changes;
  bool is_last = false;
};

class ProcessReader {
 public:
  using SiteFinder = std::function<ResolvedSite(std::uint32_t counter)>;

  ProcessReader(std::shared_ptr<const AgentMemory> memory, SiteFinder site_of);

  [[nodiscard]] const AgentMemory& memory() const { return *memory_; }

  /// Notes the size of the heap, which costs far less than `read`.
  void sample();

  /// All that has happened since the last call. It ends with a moment now, or at `end_ns` if the process has ended.
  std::vector<Moment> read(std::optional<std::uint64_t> end_ns);

  /// Who held what at the peak, if there has been a new one since the last call.
  std::optional<std::vector<SiteBytes>> read_new_peak(bool even_if_not_new);

  /// What the agent's scan found. Call after the last `read`.
  std::vector<SiteLoss> read_losses();
  /// The most that can have been lost: all that is in use and not the runtime's.
  [[nodiscard]] agent::shared::Lost left_in_use() const;

  /// Whether some of the memory made no sense, and was left out.
  [[nodiscard]] bool is_damaged() const { return is_damaged_; }
  /// Tells of damage, and of what the agent had no room for.
  void note_missing_allocations(Notes& notes) const;

 private:
  struct KnownCounter {
    ResolvedSite site;
    Counts reported;
    Counts copied;
  };

  [[nodiscard]] std::int64_t resident_bytes() const;
  /// The time, and what the agent has published as live at it.
  [[nodiscard]] Moment look() const;
  /// False if there were none.
  bool read_agent_readings(bool with_epochs);
  void copy_counters();
  void track_new_counters();
  /// False if the counter cannot have come to `now`.
  bool advance(std::uint32_t id, const Counts& now, std::vector<SiteChange>& changes);
  /// Frees what the runtime keeps for itself, such as the buffer of standard output: those are not the user's leaks.
  void release_runtime_blocks(Moment& end) const;

  std::shared_ptr<const AgentMemory> memory_;
  SiteFinder site_of_;
  /// By the agent's ids.
  std::vector<KnownCounter> counters_;
  std::vector<Moment> moments_;
  /// What was published at our latest look, and what we knew to be live then.
  std::pair<std::int64_t, std::int64_t> published_, known_live_;
  std::int64_t live_bytes_ = 0, live_objects_ = 0;
  std::uint32_t readings_read_ = 0, log_read_ = 0;
  std::uint32_t peak_generation_ = 0;
  bool is_damaged_ = false;
};

}  // namespace heaplight::runners
