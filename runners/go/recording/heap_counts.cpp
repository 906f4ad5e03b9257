#include "runners/go/recording/heap_counts.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "protocol/run.pb.h"
#include "runners/emitting/header.h"

namespace heaplight::runners::go {

HeapCounts::HeapCounts(records::Header& header, Catalog& catalog) : catalog_(catalog) {
  declare_heap_metrics(header, HeapMetrics::allocated_and_in_use);
}

HeapCounts::Values HeapCounts::Bucket::values(std::uint64_t rate) const {
  const auto size = static_cast<double>(block_bytes);
  // A block is sampled with this chance.
  const double chance = rate > 1 && block_bytes != 0 ? -std::expm1(-size / static_cast<double>(rate)) : 1;
  const auto estimate = [&](std::uint64_t count, double unit) {
    return static_cast<std::int64_t>(std::min(static_cast<double>(count) * unit / chance, 0x1p62));
  };
  // A bucket does not tell which of its blocks were freed. The discarded ones are older, so they are taken to go first.
  const std::uint64_t in_use = std::min(kept, allocated - std::min(freed, allocated));
  return {estimate(kept, size), estimate(kept, 1), estimate(in_use, size), estimate(in_use, 1)};
}

void HeapCounts::hear_bucket(Message bucket) {
  const auto [entry, is_new] = buckets_.try_emplace(bucket.word());
  if (!is_new) return;
  entry->second.block_bytes = bucket.word();
  while (bucket.has_word()) entry->second.stack.push_back(bucket.word());
}

void HeapCounts::hear_count(Message count) {
  const auto entry = buckets_.find(count.word());
  if (entry == buckets_.end()) return;
  Bucket& bucket = entry->second;
  // A crash's counts may overtake those that another thread was still sending.
  const std::uint64_t allocated = std::max(count.word(), bucket.allocated);
  const std::uint64_t freed = std::max(count.word(), bucket.freed);
  if (allocated == bucket.allocated && freed == bucket.freed) return;
  bucket.allocated = allocated;
  bucket.freed = freed;
  if (!std::exchange(bucket.has_changed, true)) changed_.push_back(&bucket);
}

void HeapCounts::discard() {
  for (Bucket* bucket : changed_) bucket->settled = bucket->allocated;
}

/// A profile refuses changes whose sum could overflow.
bool HeapCounts::has_room_for(const Values& values, const Values& emitted) {
  for (std::size_t metric = 0; metric < values.size(); ++metric) {
    magnitude_ += std::abs(static_cast<double>(values[metric] - emitted[metric]));
  }
  return !is_damaged();
}

void HeapCounts::emit_epoch(std::uint64_t end_ns, std::uint64_t rate, RunHost& host) {
  records::Record record;
  records::Epoch& epoch = *record.mutable_epoch();
  epoch.set_end_ns(end_ns);
  for (std::uint32_t metric = 0; metric < Values().size(); ++metric) epoch.add_columns()->set_metric(metric);
  for (Bucket* bucket : std::exchange(changed_, {})) {
    bucket->has_changed = false;
    bucket->kept += bucket->allocated - std::exchange(bucket->settled, bucket->allocated);
    const Values values = bucket->values(rate);
    if (values == bucket->emitted || !has_room_for(values, bucket->emitted)) continue;
    const std::uint32_t site =
        bucket->site ? *bucket->site : catalog_.site_of(std::exchange(bucket->stack, {}), bucket->block_bytes);
    bucket->site = site;
    if (site == 0) continue;
    epoch.add_sites(site);
    for (std::size_t metric = 0; metric < values.size(); ++metric) {
      epoch.mutable_columns(static_cast<int>(metric))->add_values(values[metric] - bucket->emitted[metric]);
    }
    bucket->emitted = values;
  }
  catalog_.emit_new(host);
  if (epoch.sites_size() != 0) host.emit(record);
}

}  // namespace heaplight::runners::go
