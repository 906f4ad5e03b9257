#include "protocol/compaction.h"

#include <algorithm>
#include <optional>
#include <set>
#include <utility>

#include "protocol/epochs.h"
#include "protocol/run.pb.h"

namespace heaplight::records {

Gauges thinned(const Gauges& gauges) {
  const int size = std::min(gauges.times_ns_size(), gauges.values_size());
  if (std::cmp_less_equal(size, most_readings / 2)) return gauges;
  const std::uint64_t slice_ns = *std::ranges::max_element(gauges.times_ns()) / (most_readings / 8) + 1;
  std::map<std::uint64_t, std::pair<int, int>> extremes;
  for (int i = 0; i < size; ++i) {
    auto& [lowest, highest] = extremes.try_emplace(gauges.times_ns(i) / slice_ns, i, i).first->second;
    if (gauges.values(i) < gauges.values(lowest)) lowest = i;
    if (gauges.values(i) > gauges.values(highest)) highest = i;
  }
  std::set<int> kept{0, size - 1};
  for (const auto& [slice, pair] : extremes) kept.insert({pair.first, pair.second});

  Gauges result;
  result.set_name(gauges.name());
  result.set_unit(gauges.unit());
  result.set_label(gauges.label());
  result.set_is_hidden(gauges.is_hidden());
  for (const int i : kept) {
    result.add_times_ns(gauges.times_ns(i));
    result.add_values(gauges.values(i));
  }
  return result;
}

void Growth::add(const Record& record, std::size_t size_bytes) {
  bytes_ += size_bytes;
  if (record.has_epoch()) {
    ++epochs_;
    epoch_sites_ += record.epoch().sites_size();
  } else if (record.has_table()) {
    replaced_bytes_ += std::exchange(table_bytes_[record.table().column().metric()], size_bytes);
  } else if (record.has_gauges()) {
    readings_[record.gauges().name()] += record.gauges().values_size();
  } else if (record.has_collections() || record.has_census()) {
    collection_bytes_ += size_bytes;
  }
}

bool Growth::is_compaction_due() const {
  constexpr std::size_t negligible_bytes = 256 << 10;
  // Collections and censuses are copied as they are, so a file of little else would be rewritten often for nothing.
  if (collection_bytes_ > std::max(negligible_bytes, bytes_ / 10 * 9)) return false;
  return epochs_ > epoch_limit(epochs_, epoch_sites_) || replaced_bytes_ > std::max(negligible_bytes, bytes_ / 2) ||
         std::ranges::any_of(readings_, [](const auto& gauge) { return gauge.second > most_readings; });
}

std::size_t Growth::epochs_to_keep() const { return epoch_limit(epochs_, epoch_sites_) / 2; }

void compact(const RecordSource& source, std::size_t epochs_to_keep, const RecordHandler& sink) {
  Epochs epochs;
  std::map<std::uint32_t, Record> tables;
  std::map<std::string, Gauges> gauges;
  std::optional<Record> outcome;
  // Definitions go out at once and values last, so a record still refers only to earlier ones.
  source([&](const Record& record) {
    if (record.has_epoch()) {
      epochs.push_back(std::make_shared<const Epoch>(record.epoch()));
    } else if (record.has_table()) {
      tables[record.table().column().metric()] = record;
    } else if (record.has_gauges()) {
      const auto [entry, is_first] = gauges.try_emplace(record.gauges().name(), record.gauges());
      if (is_first) return;
      entry->second.mutable_times_ns()->MergeFrom(record.gauges().times_ns());
      entry->second.mutable_values()->MergeFrom(record.gauges().values());
    } else if (record.has_outcome()) {
      outcome = record;
    } else {
      sink(record);
    }
  });

  merge_epochs(epochs, epochs_to_keep);
  Record record;
  for (const auto& epoch : epochs) {
    *record.mutable_epoch() = *epoch;
    sink(record);
  }
  for (const auto& [name, readings] : gauges) {
    *record.mutable_gauges() = thinned(readings);
    sink(record);
  }
  for (const auto& [metric, table] : tables) sink(table);
  if (outcome) sink(*outcome);
}

}  // namespace heaplight::records
