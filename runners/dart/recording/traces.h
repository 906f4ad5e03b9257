// Drains the VM's allocation traces. It keeps them in a ring that all isolates share, and does not say what it
// overwrote.
#pragma once

#include <cstdint>
#include <map>
#include <vector>

#include "runners/dart/recording/heaps.h"
#include "runners/dart/recording/stacks.h"

namespace heaplight::runners::dart {

/// How many slots the ring has, by the VM's flags.
std::int64_t ring_slots(const Json& flag_list);

/// Empty if the VM has no such flag.
std::string flag_value(const Json& flag_list, std::string_view name);

class Traces {
 public:
  Traces(VmService& vm, const Project& project, Heaps& heaps, Journal& journal)
      : vm_(vm), heaps_(heaps), journal_(journal), stacks_(vm, project, journal) {}

  /// What was allocated before now is left out.
  void start(std::int64_t slots);
  /// Emits what is new, and returns how many allocations that was.
  std::int64_t drain(const std::vector<Isolate*>& isolates);

 private:
  std::int64_t drain(Isolate& isolate);
  [[nodiscard]] std::uint64_t epoch_end_ns(std::int64_t timestamp_us, std::uint64_t now_ns) const;
  void note_loss();

  VmService& vm_;
  Heaps& heaps_;
  Journal& journal_;
  Stacks stacks_;
  std::int64_t ring_slots_ = 0;
  std::int64_t used_slots_ = 0;
  std::int64_t start_us_ = 0;   ///< By the VM's clock.
  std::uint64_t start_ns_ = 0;  ///< The same moment, by the run's.
  std::size_t birth_count_ = 0;
  std::map<std::uint64_t, AmountBySite> epochs_;  ///< By their ends.
};

}  // namespace heaplight::runners::dart
