#include "protocol/collection_figures.h"

#include <algorithm>
#include <cstdint>
#include <initializer_list>

#include "protocol/run.pb.h"

namespace heaplight::records {
namespace {

bool are_small(std::initializer_list<std::uint64_t> figures) { return std::max(figures) < std::uint64_t{1} << 58; }

bool has_small_figures(const Collection::Objects& objects) {
  std::uint64_t sum = 0;
  const auto fits_the_sum = [&](std::uint64_t figure) { return are_small({figure, sum += figure}); };
  return are_small({objects.count(), objects.bytes()}) && std::ranges::all_of(objects.type_counts(), fits_the_sum) &&
         std::ranges::all_of(objects.type_bytes(), fits_the_sum);
}

}  // namespace

bool has_sound_figures(const Collection& collection) {
  const auto is_brief = [](const Collection::Phase& phase) { return are_small({phase.clock_ns(), phase.cpu_ns()}); };
  return are_small({collection.number(), collection.start_ns(), collection.duration_ns(), collection.heap_before(),
                    collection.heap_at_end(), collection.heap_after(), collection.heap_goal(),
                    collection.size_step()}) &&
         std::ranges::all_of(collection.phases(), is_brief) && has_small_figures(collection.collected()) &&
         has_small_figures(collection.survived());
}

}  // namespace heaplight::records
