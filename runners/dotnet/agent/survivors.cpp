#include "runners/dotnet/agent/survivors.h"

#include <algorithm>

#include "runners/dotnet/agent/managed_tables.h"

namespace heaplight::agent::dotnet {

void RangeMap::sort() {
  std::erase_if(ranges_, [](const Range& range) { return range.start == range.end; });
  if (!std::ranges::is_sorted(ranges_, {}, &Range::start)) std::ranges::sort(ranges_, {}, &Range::start);
  latest_ = {};
}

void RangeMap::search(std::uintptr_t address) {
  const auto after = std::ranges::upper_bound(ranges_, address, {}, &Range::start);
  const std::uintptr_t gap_start = after != ranges_.begin() ? after[-1].end : 0;
  found_ = address < gap_start ? &after[-1] : nullptr;
  latest_ = found_ != nullptr ? *found_ : Range{gap_start, after != ranges_.end() ? after->start : UINTPTR_MAX};
}

void Survivors::begin(std::uint32_t generation, std::span<const GenerationRange> heap) {
  moves_.clear();
  spared_.clear();
  for (const GenerationRange& range : heap) {
    if (std::min(range.generation, managed::oldest_generation) > generation) {
      spared_.add({range.start, range.start + range.size});
    }
  }
  spared_.sort();
}

void Survivors::add(std::span<const std::uintptr_t> from, const std::uintptr_t* to, const std::size_t* sizes) {
  const std::scoped_lock lock(mutex_);
  for (std::size_t index = 0; index < from.size(); ++index) {
    moves_.add({from[index], from[index] + sizes[index], to[index]});
  }
}

void Survivors::end(std::span<const GenerationRange> heap) {
  moves_.sort();
  generations_.clear();
  for (const GenerationRange& range : heap) {
    generations_.add({range.start, range.start + range.size, std::min(range.generation, managed::oldest_generation)});
  }
  generations_.sort();
}

std::uint32_t Survivors::generation_at(std::uintptr_t new_address) {
  const RangeMap::Range* const range = generations_.find(new_address);
  // Too young a guess costs only time.
  return range != nullptr ? static_cast<std::uint32_t>(range->value) : 0;
}

}  // namespace heaplight::agent::dotnet
