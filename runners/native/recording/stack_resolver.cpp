#include "runners/native/recording/stack_resolver.h"

#include <array>
#include <ranges>
#include <utility>

#include "runners/counting/recording/thread_record.h"
#include "runners/native/recording/allocated_types.h"
#include "runners/native/recording/tail_calls.h"

namespace heaplight::runners::native {

StackResolver::StackResolver(const AgentMemory& memory, Binaries& binaries, Catalog& catalog)
    : memory_(&memory), binaries_(&binaries), catalog_(&catalog) {}

ResolvedSite StackResolver::site_of(std::uint32_t counter) {
  const Place* const place = place_of(memory_->counter(counter).node.get());
  const std::uint64_t size = memory_->counter(counter).size.get();
  if (place == nullptr) return {};
  const auto tail_calls = place->in_allocator ? std::span<const Call>() : tail_calls_from(*place, 0);
  const SiteKey key{place->thread, stack_with(*place, tail_calls), type_at(*place, tail_calls, size),
                    agent::shared::size_class_of(size)};
  return {catalog_->definitions().site_of(key), place->is_runtime_owned};
}

const StackResolver::Place* StackResolver::place_of(std::uint32_t node) {
  const auto is_known = [&](std::uint32_t id) { return id < places_.size() && places_[id].thread != 0; };
  if (!memory_->find_path(node, is_known, path_)) return nullptr;
  if (node >= places_.size()) places_.resize(node + 1);
  for (const auto& [id, entry] : std::views::reverse(path_)) {
    const auto place = entry.parent == 0 ? root_place(entry.location) : child_place(entry.parent, entry.location);
    if (!place) return nullptr;
    places_[id] = *place;
  }
  return &places_[node];
}

std::optional<StackResolver::Place> StackResolver::root_place(std::uint32_t thread) {
  const std::uint32_t id = define_thread(*memory_, thread, catalog_->definitions());
  return id != 0 ? std::optional(Place{id}) : std::nullopt;
}

std::optional<StackResolver::Place> StackResolver::child_place(std::uint32_t parent_node, std::uint32_t location) {
  const Place& parent = places_[parent_node];
  if (parent.in_allocator) return parent;
  const Call* const call = call_at(location);
  if (call == nullptr) return std::nullopt;
  const CallFrames frames = call->frames;
  if (frames.binary_kind == Binary::Kind::agent) return parent;

  const bool in_keeper = parent.in_keeper || frames.keeps_its_blocks;
  // The loader calls libstdc++'s initializer, which allocates the emergency pool for exceptions.
  const bool is_runtime_start_up = frames.binary_kind == Binary::Kind::cpp_runtime && parent.location != 0 &&
                                   calls_[parent.location]->frames.binary_kind == Binary::Kind::loader;
  return Place{.thread = parent.thread,
               .stack = catalog_->stack_of(stack_with(parent, tail_calls_from(parent, location)), frames),
               .location = location,
               .caller = parent_node,
               .in_allocator = frames.enters_allocator,
               .in_keeper = in_keeper,
               .is_runtime_owned = in_keeper || is_runtime_start_up || frames.binary_kind == Binary::Kind::loader};
}

const StackResolver::Call* StackResolver::call_at(std::uint32_t location) {
  if (location >= calls_.size() || !calls_[location]) {
    const auto address = call_in(*memory_, location, *binaries_);
    if (!address) return nullptr;
    if (location >= calls_.size()) calls_.resize(location + 1);
    // An entry has no frame of its own: its function either is on the stack, or left it by a tail call.
    calls_[location] = {*address, address->is_entry ? CallFrames{} : catalog_->frames_of(*address)};
  }
  return &*calls_[location];
}

std::span<const StackResolver::Call> StackResolver::tail_calls_from(const Place& place, std::uint32_t next) {
  if (place.location == 0) return {};
  const auto [entry, is_new] = tail_calls_.try_emplace(std::uint64_t{place.location} << 32 | next);
  if (is_new) {
    const CodeAddress* const callee = next != 0 ? &calls_[next]->address : nullptr;
    for (const CodeAddress& jump : tail_calls_between(calls_[place.location]->address, callee)) {
      entry->second.push_back({jump, catalog_->frames_of(jump)});
    }
  }
  return entry->second;
}

std::uint32_t StackResolver::stack_with(const Place& place, std::span<const Call> tail_calls) {
  std::uint32_t stack = place.stack;
  for (const Call& call : tail_calls) stack = catalog_->stack_of(stack, call.frames);
  return stack;
}

std::uint32_t StackResolver::type_at(const Place& place, std::span<const Call> tail_calls, std::uint64_t size) {
  std::array<CodeAddress, AllocatedTypes::calls_needed> calls;
  std::size_t count = 0;
  for (const Call& call : std::views::reverse(tail_calls)) {
    if (count < calls.size()) calls[count++] = call.address;
  }
  for (const Place* each = &place; each->location != 0 && count < calls.size(); each = &places_[each->caller]) {
    calls[count++] = calls_[each->location]->address;
  }
  return catalog_->type_of(std::span(calls).first(count), size);
}

}  // namespace heaplight::runners::native
