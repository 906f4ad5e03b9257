// Turns the counts of the runtime's buckets, which only grow, into epochs.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <unordered_map>
#include <vector>

#include "runners/go/recording/agent_link.h"
#include "runners/go/recording/catalog.h"
#include "runners/runner.h"

namespace heaplight::records {
class Header;
}

namespace heaplight::runners::go {

class HeapCounts {
 public:
  /// Declares the metrics.
  HeapCounts(records::Header& header, Catalog& catalog);

  void hear_bucket(Message bucket);
  void hear_count(Message count);

  /// What was allocated between the last two countings is no part of the profile.
  void discard();
  /// Emits what has changed. `rate` is the mean number of bytes between samples.
  void emit_epoch(std::uint64_t end_ns, std::uint64_t rate, RunHost& host);
  /// The counts are beyond any real program's, and no more are emitted.
  [[nodiscard]] bool is_damaged() const { return magnitude_ > 0x1p61; }

 private:
  using Values = std::array<std::int64_t, 4>;  ///< One for each metric.

  struct Bucket {
    std::uint64_t block_bytes = 0;
    std::vector<std::uint64_t> stack;
    std::uint64_t allocated = 0;
    std::uint64_t freed = 0;
    std::uint64_t settled = 0;  ///< Of those allocated, the ones that have been kept or discarded.
    std::uint64_t kept = 0;
    bool has_changed = false;
    std::optional<std::uint32_t> site;
    Values emitted{};

    [[nodiscard]] Values values(std::uint64_t rate) const;
  };

  bool has_room_for(const Values& values, const Values& emitted);

  Catalog& catalog_;
  std::unordered_map<std::uint64_t, Bucket> buckets_;
  std::vector<Bucket*> changed_;
  double magnitude_ = 0;  ///< Of all changes.
};

}  // namespace heaplight::runners::go
