// The garbage collections of a run. There may be a million, so a row is small and owns nothing.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>

#include "daemon/profile/growing_table.h"

namespace heaplight::profile {

enum class CollectionId : std::uint32_t {};
enum class PhaseId : std::uint32_t {};
enum class PhaseKindId : std::uint8_t {};
enum class FateId : std::uint32_t {};
enum class TypeShareId : std::uint32_t {};
enum class TypeId : std::uint32_t;

/// A size or a time that the runtime may not have told, in half the room of a std::optional.
class Amount {
 public:
  Amount() = default;
  /// `value` is not negative.
  explicit Amount(std::int64_t value) : value_(value) {}

  [[nodiscard]] std::optional<std::int64_t> get() const { return value_ < 0 ? std::nullopt : std::optional(value_); }

 private:
  std::int64_t value_ = -1;
};

/// The fields of these three are as in run.proto.
struct PhaseKind {
  std::string name;
  bool is_part = false;
  bool is_pause = false;
};

struct Phase {
  Amount clock_ns;
  Amount cpu_ns;
  PhaseKindId kind{};
};

struct TypeShare {
  TypeId type{};
  std::int64_t count = 0;
  std::int64_t bytes = 0;
};

/// Its shares may add up to less than its totals.
struct Objects {
  std::int64_t count = 0;
  std::int64_t bytes = 0;
  TypeShareId first_share{};
  std::uint32_t share_count = 0;
};

/// What became of the recorded objects that were live as a collection began.
struct Fate {
  Objects collected;
  Objects survived;
};

struct Collection {
  std::int64_t number = 0;
  std::int64_t start_ns = 0;
  Amount duration_ns;
  Amount heap_before;
  Amount heap_at_end;
  Amount heap_after;
  Amount heap_goal;
  Amount processors;
  /// Sums over its phases.
  Amount pause_ns;
  Amount cpu_ns;
  std::optional<float> cpu_percent;
  std::optional<FateId> fate;
  PhaseId first_phase{};
  std::uint8_t phase_count = 0;
  std::optional<std::uint8_t> generation;
  std::optional<bool> is_forced;
};

struct Collections {
  GrowingTable<CollectionId, Collection> rows;  ///< In the order of their records, which need not be that of time.
  GrowingTable<PhaseId, Phase> phases;
  GrowingTable<PhaseKindId, PhaseKind> phase_kinds;
  GrowingTable<FateId, Fate> fates;
  GrowingTable<TypeShareId, TypeShare> type_shares;
  std::int64_t size_step = 0;  ///< The largest of any row.

  [[nodiscard]] std::size_t size() const { return rows.size(); }
  [[nodiscard]] std::span<const Collection> all() const {
    return size() == 0 ? std::span<const Collection>() : std::span(&rows[CollectionId{}], size());
  }
  [[nodiscard]] std::span<const Phase> phases_of(const Collection& row) const {
    return row.phase_count == 0 ? std::span<const Phase>() : std::span(&phases[row.first_phase], row.phase_count);
  }
  [[nodiscard]] std::span<const TypeShare> shares_of(const Objects& objects) const {
    if (objects.share_count == 0) return {};
    return {&type_shares[objects.first_share], objects.share_count};
  }
};

}  // namespace heaplight::profile
