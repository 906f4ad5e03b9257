#include "runners/dotnet/agent/live_objects.h"

#include <algorithm>
#include <utility>

namespace heaplight::agent::dotnet {
namespace {

using managed::Amount;
using managed::Objects;

std::uint64_t bytes_in(std::span<const GenerationRange> heap) {
  std::uint64_t bytes = 0;
  for (const GenerationRange& range : heap) bytes += range.size;
  return bytes;
}

void add(Amount& sum, std::int64_t objects, std::int64_t bytes) {
  sum.objects += objects;
  sum.bytes += bytes;
}

Objects summary_of(std::span<const Amount> by_type) {
  Objects summary;
  std::vector<Objects::OfType> types;
  for (std::uint32_t type = 0; type < by_type.size(); ++type) {
    if (by_type[type].objects == 0) continue;
    add(summary.all, by_type[type].objects, by_type[type].bytes);
    types.push_back({type, by_type[type]});
  }
  auto listed = types.begin();
  for (const auto measure : {&Amount::bytes, &Amount::objects}) {
    const auto first =
        std::exchange(listed, listed + std::min<std::ptrdiff_t>(Objects::top_types, types.end() - listed));
    std::ranges::partial_sort(first, listed, types.end(), std::greater(),
                              [&](const Objects::OfType& each) { return each.amount.*measure; });
  }
  std::copy(types.begin(), listed, summary.types.begin());
  return summary;
}

}  // namespace

void LiveObjects::begin_collection(std::uint32_t generation, bool is_forced) {
  for (const auto& thread : threads_.all()) {
    if (thread->unpublished_changes != 0) time_.publish(*thread);
  }
  const auto heap = runtime_.generation_ranges();
  survivors_.begin(generation, heap);
  is_of_interest_ = time_.is_running() || tables_.header->live_objects != 0;
  if (is_of_interest_) time_.run_clock();
  collection_ = {.number = collection_.number + 1,
                 .start_ns = tables_.header->clock_ns(),
                 .heap_before = bytes_in(heap),
                 .generation = generation,
                 .is_forced = is_forced ? 1U : 0U};
}

void LiveObjects::end_collection() {
  collection_.duration_ns = tables_.header->clock_ns() - collection_.start_ns;
  const auto heap = runtime_.generation_ranges();
  survivors_.end(heap);
  if (!is_of_interest_) return;

  managed::Header& header = *tables_.managed.header;
  survived_.resize(std::min(header.types + 1, managed::Layout::max_types));
  collected_.assign(survived_.size(), {});
  std::array<std::vector<LiveObject>, managed::oldest_generation + 1> looked_at;
  for (std::uint32_t generation = 0; generation <= collection_.generation; ++generation) {
    looked_at[generation].swap(generations_[generation]);
  }
  std::int64_t freed = 0;
  for (const auto& objects : looked_at) freed += sort_out(objects, false);
  for (const auto& thread : threads_.all()) {
    freed += sort_out(thread->new_objects, true);
    thread->new_objects.resize(0);
  }

  collection_.heap_after = bytes_in(heap);
  collection_.collected = summary_of(collected_);
  collection_.survived = summary_of(survived_);
  tables_.managed.collection(header.collections) = collection_;
  ++header.collections;
  time_.publish_freed(collection_.collected.all, freed);
  time_.stop_clock();
}

std::int64_t LiveObjects::sort_out(std::span<const LiveObject> objects, bool are_new) {
  std::int64_t freed = 0;
  for (LiveObject object : objects) {
    const std::int64_t weight = weight_of(object.size, sample_bytes_);
    const std::int64_t bytes = weight * static_cast<std::int64_t>(object.size);
    const std::uint32_t type = tables_.managed.counter_types[object.counter];
    object.address = survivors_.new_address(object.address);
    if (object.address != 0) {
      generations_[survivors_.generation_at(object.address)].push_back(object);
      if (are_new) add(survived_[type], weight, bytes);
      continue;
    }
    ++freed;
    add(collected_[type], weight, bytes);
    if (!are_new) add(survived_[type], -weight, -bytes);
    shared::Counter& counter = tables_.counters[object.counter];
    counter.freed_objects.add(weight);
    counter.freed_bytes.add(bytes);
  }
  return freed;
}

}  // namespace heaplight::agent::dotnet
