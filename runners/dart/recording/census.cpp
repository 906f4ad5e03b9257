#include "runners/dart/recording/census.h"

#include <fmt/format.h>

#include <algorithm>
#include <unordered_map>
#include <utility>

#include "protocol/run.pb.h"
#include "runners/dart/recording/calls.h"

namespace heaplight::runners::dart {
namespace {

/// The VM describes each object in some 600 bytes.
constexpr std::int64_t most_followed_objects = 30'000;

/// Where the live objects of each class were made, as far as that is known.
using Origins = std::map<const HeapClass*, AmountBySite>;

/// A trace and a live object are the same if their identity hashes are. Site 0 has those that two sites claim.
AmountBySite origins_of(const HeapClass& of, const Json& instances) {
  std::unordered_map<std::uint32_t, std::optional<std::uint32_t>> sites;
  const auto hash_of = [](const Json& instance) {
    return static_cast<std::uint32_t>(integer_field(instance, "identityHashCode"));
  };
  for (const Json& instance : instances) sites.try_emplace(hash_of(instance));
  for (const HeapClass::Birth& birth : of.births) {
    const auto live = sites.find(birth.identity_hash);
    if (live != sites.end()) live->second = live->second.value_or(birth.site) == birth.site ? birth.site : 0;
  }
  AmountBySite origins;
  for (const Json& instance : instances) {
    if (const auto site = sites[hash_of(instance)]) origins[*site] += {1, of.instance_bytes};
  }
  return origins;
}

void find_origins(const Isolate& isolate, const Heap& heap, VmService& vm, Journal& journal, Origins& origins) {
  std::vector<const HeapClass*> classes;
  for (const auto& [id, each] : heap.classes) {
    if (!each.births.empty() && each.live.objects != 0 && !each.library.starts_with("dart:")) classes.push_back(&each);
  }
  std::ranges::stable_sort(classes, {}, [](const HeapClass* each) { return each->live.objects; });
  std::int64_t room = most_followed_objects;
  for (const HeapClass* each : classes) {
    room -= each->live.objects;
    if (room < 0) {
      journal.note(Notes::Level::info,
                   fmt::format("More than {} traced objects are in use, so those of the most numerous classes have no "
                               "stack.",
                               most_followed_objects),
                   "Look at their allocations, or at the path that keeps an instance alive.");
      return;
    }
    const Json set =
        ask_isolate(vm, isolate.id, "getInstances", {{"objectId", each->id}, {"limit", each->live.objects}});
    if (!set.is_null()) origins[each] = origins_of(*each, field(set, "instances"));
  }
}

/// What counts as in use, whether or not its origin is known. Of a test, that is what the class has gained.
Amount counted(const HeapClass& of, bool is_test) {
  if (!is_test) return of.live;
  // The VM's own objects are the code that it compiled meanwhile.
  return of.library.empty() ? Amount{} : of.live - of.at_start;
}

AmountBySite in_use(Heaps& heaps, const Origins& origins, bool is_test, Journal& journal) {
  AmountBySite result;
  for (auto& [group, heap] : heaps.by_group) {
    for (auto& [id, each] : heap.classes) {
      const auto add = [&, &of = each, thread = heap.thread](std::uint32_t site, const Amount& amount) {
        result[site != 0 ? site : journal.definitions.site_of({.thread = thread, .type = heaps.type_of(of)})] += amount;
      };
      Amount placed;
      if (const auto found = origins.find(&each); found != origins.end()) {
        for (const auto& [site, amount] : found->second) {
          add(site, amount);
          placed += amount;
        }
      }
      const Amount rest = counted(each, is_test) - placed;
      if (rest.objects > 0) add(0, {rest.objects, std::max<std::int64_t>(rest.bytes, 0)});
    }
  }
  return result;
}

void add_rows(records::Census& census, Heap& heap, Heaps& heaps) {
  for (auto& [id, each] : heap.classes) {
    const Amount accumulated = each.is_traced ? each.allocated : each.live - each.at_reset;
    if (each.live == Amount{} && accumulated == Amount{} && each.type == 0) continue;
    census.add_types(heaps.type_of(each));
    census.add_threads(heap.thread);
    census.add_counts(each.live.objects);
    census.add_bytes(each.live.bytes);
    census.add_accumulated_counts(accumulated.objects);
    census.add_accumulated_bytes(accumulated.bytes);
    census.add_is_traced(each.is_traced);
  }
}

}  // namespace

void take_census(const CensusOrder& order, const std::vector<Isolate*>& isolates, Heaps& heaps, VmService& vm,
                 Journal& journal) {
  const bool collects = order.control.empty() || order.control == "collect";
  for (const Isolate* isolate : isolates) heaps.count(*isolate, collects);
  const std::uint64_t time_ns = journal.now_ns();
  Origins origins;
  for (const Isolate* isolate : isolates) find_origins(*isolate, heaps.by_group[isolate->group], vm, journal, origins);
  journal.emit_in_use(time_ns, in_use(heaps, origins, order.is_test, journal));

  if (!order.control.empty()) {
    records::Record mark;
    mark.mutable_mark()->set_time_ns(time_ns);
    mark.mutable_mark()->set_control(order.control);
    journal.emit(mark);
  }
  records::Record record;
  records::Census& census = *record.mutable_census();
  census.set_time_ns(time_ns);
  census.set_control(order.control);
  census.set_is_collected(collects && isolates.size() == heaps.by_group.size());
  for (auto& [group, heap] : heaps.by_group) {
    if (order.control == "reset") {
      for (auto& [id, each] : heap.classes) {
        each.at_reset = each.live;
        each.allocated = {};
      }
    }
    add_rows(census, heap, heaps);
  }
  journal.emit(record);
}

}  // namespace heaplight::runners::dart
