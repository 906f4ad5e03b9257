#include "runners/dotnet/recording/stack_resolver.h"

#include <ranges>
#include <utility>

#include "runners/counting/recording/thread_record.h"

namespace heaplight::runners::dotnet {

std::uint32_t StackResolver::site_of(std::uint32_t counter) {
  const Place* const place = place_of(memory_.counter(counter).node.get());
  if (place == nullptr) return 0;
  const std::uint32_t stack =
      place->allocating_stack != 0 ? place->allocating_stack : definitions_.stack_of(0, catalog_.native_frame());
  return definitions_.site_of({place->thread, stack, catalog_.type_of(memory_.type_of_counter(counter)),
                               agent::shared::size_class_of(memory_.counter(counter).size.get())});
}

const StackResolver::Place* StackResolver::place_of(std::uint32_t node) {
  const auto is_known = [&](std::uint32_t id) { return id < places_.size() && places_[id].thread != 0; };
  if (!memory_.find_path(node, is_known, path_)) return nullptr;
  if (node >= places_.size()) places_.resize(node + 1);
  for (const auto& [id, entry] : std::views::reverse(path_)) {
    const auto place = entry.parent == 0 ? Place{define_thread(memory_, entry.location, definitions_)}
                                         : child_place(places_[entry.parent], entry.location);
    if (!place || place->thread == 0) return nullptr;
    places_[id] = *place;
  }
  return &places_[node];
}

std::optional<StackResolver::Place> StackResolver::child_place(const Place& parent, std::uint32_t location) {
  const Call call = catalog_.call_at(location);
  if (call.frame == 0) return std::nullopt;
  Place place = parent;
  place.part = call.part;
  // Native code shows only between managed frames, and as one frame.
  if (call.part == Part::native) return place;
  if (parent.part == Part::native && parent.stack != 0) {
    place.stack = definitions_.stack_of(parent.stack, catalog_.native_frame());
  }

  const bool is_starting = parent.part == Part::async_method || parent.part == Part::async_builder;
  if (!is_starting || call.part == Part::async_method) place.async_caller = place.stack;
  // The body has the method's name, and takes its place.
  if (call.part == Part::async_body) place.stack = place.async_caller;
  place.stack = definitions_.stack_of(place.stack, call.frame);
  if (call.part != Part::stub && call.part != Part::allocator) place.allocating_stack = place.stack;
  return place;
}

}  // namespace heaplight::runners::dotnet
