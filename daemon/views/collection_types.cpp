#include "daemon/views/collection_types.h"

#include <algorithm>
#include <map>
#include <utility>
#include <vector>

#include "daemon/views/selection.h"

namespace heaplight::views {
namespace {

/// The two lists then need ten colours, which are about as many as can be told apart.
constexpr std::size_t most_slices = 5;

std::vector<messages::TypeSlice> slices_of(const profile::Profile& profile, const profile::Objects& objects,
                                           bool is_by_count) {
  std::map<profile::TypeId, std::int64_t> by_type;
  std::int64_t sum = 0;
  for (const profile::TypeShare& share : profile.collections.shares_of(objects)) {
    const std::int64_t value = is_by_count ? share.count : share.bytes;
    if (share.type != profile::TypeId::unknown && value > 0) by_type[share.type] += value;
    sum += value;
  }
  std::vector<std::pair<profile::TypeId, std::int64_t>> largest(by_type.begin(), by_type.end());
  std::ranges::stable_sort(largest, std::greater(), [](const auto& entry) { return entry.second; });
  largest.resize(std::min(largest.size(), most_slices));

  // Estimates are rounded one by one, and so may add up to more than their total.
  const std::int64_t whole = std::max(sum, is_by_count ? objects.count : objects.bytes);
  std::int64_t rest = whole;
  std::vector<messages::TypeSlice> slices;
  for (const auto& [id, value] : largest) {
    const profile::Type& type = profile.types[id];
    slices.push_back({type.name, type.label, type.kind, value, percent(value, whole)});
    rest -= value;
  }
  if (rest > 0) slices.push_back({"", "Other types", std::nullopt, rest, percent(rest, whole)});
  return slices;
}

}  // namespace

std::optional<messages::CollectionTypes> collection_types(const profile::Profile& profile,
                                                          const profile::Collection& collection,
                                                          const messages::Query& query) {
  if (!collection.fate || !profile.knows_types) return std::nullopt;
  const bool is_by_count = !profile.lacks_stacks() && profile.metric(query.metric).unit == "count";
  const profile::Fate& fate = profile.collections.fates[*collection.fate];
  return messages::CollectionTypes{collection.number, is_by_count ? "count" : "bytes",
                                   slices_of(profile, fate.collected, is_by_count),
                                   slices_of(profile, fate.survived, is_by_count)};
}

}  // namespace heaplight::views
