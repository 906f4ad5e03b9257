#include "runners/native/recording/stack_resolver.h"

#include <fmt/format.h>

#include <fstream>
#include <string>
#include <utility>

#include "runners/native/recording/tail_calls.h"

namespace heaplight::runners::native {
namespace {

namespace shared = agent::shared;

/// A thread often gets its name after its first allocation, which is when the agent read it.
std::string current_name(const AgentMemory& memory, const shared::Thread& thread) {
  std::string name;
  if (!memory.is_abandoned()) {
    std::getline(std::ifstream(fmt::format("/proc/{}/task/{}/comm", memory.process_id(), thread.thread_id)), name);
  }
  return name.empty() ? text_in(thread.name) : name;
}

}  // namespace

StackResolver::StackResolver(const AgentMemory& memory, Binaries& binaries, Catalog& catalog)
    : memory_(&memory), binaries_(&binaries), catalog_(&catalog) {}

ResolvedSite StackResolver::site_of(std::uint32_t node, std::uint64_t size) {
  const Place* const place = place_of(node);
  if (place == nullptr) return {};
  const std::uint32_t stack = place->in_allocator ? place->stack : stack_leading_to(*place, 0);
  return {catalog_->site_of({place->thread, stack, 0, shared::size_class_of(size)}), place->is_runtime_owned};
}

const StackResolver::Place* StackResolver::place_of(std::uint32_t node) {
  // Not recursion: a stack can be deeper than ours.
  std::vector<std::pair<std::uint32_t, shared::Node>> unresolved;
  for (std::uint32_t id = node; id >= places_.size() || places_[id].thread == 0;) {
    const auto entry = memory_->node(id);
    if (!entry) return nullptr;
    unresolved.emplace_back(id, *entry);
    id = entry->parent;
    if (id == 0) break;
  }
  if (node >= places_.size()) places_.resize(node + 1);
  for (; !unresolved.empty(); unresolved.pop_back()) {
    const auto [id, entry] = unresolved.back();
    const auto place =
        entry.parent == 0 ? root_place(entry.location) : child_place(places_[entry.parent], entry.location);
    if (!place) return nullptr;
    places_[id] = *place;
  }
  return &places_[node];
}

std::optional<StackResolver::Place> StackResolver::root_place(std::uint32_t thread) {
  const auto entry = memory_->thread(thread);
  if (!entry) return std::nullopt;
  return Place{catalog_->add_thread(
      {memory_->process_id(), memory_->process_name(), entry->thread_id, current_name(*memory_, *entry)})};
}

std::optional<StackResolver::Place> StackResolver::child_place(Place parent, std::uint32_t location) {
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
               .stack = catalog_->stack_of(stack_leading_to(parent, location), frames),
               .location = location,
               .in_allocator = frames.enters_allocator,
               .in_keeper = in_keeper,
               .is_runtime_owned = in_keeper || is_runtime_start_up || frames.binary_kind == Binary::Kind::loader};
}

const StackResolver::Call* StackResolver::call_at(std::uint32_t location) {
  if (location >= calls_.size() || !calls_[location]) {
    const auto address = memory_->call_at(location, *binaries_);
    if (!address) return nullptr;
    if (location >= calls_.size()) calls_.resize(location + 1);
    // An entry has no frame of its own: its function either is on the stack, or left it by a tail call.
    calls_[location] = {*address, address->is_entry ? CallFrames{} : catalog_->frames_of(*address)};
  }
  return &*calls_[location];
}

std::uint32_t StackResolver::stack_leading_to(const Place& place, std::uint32_t next) {
  if (place.location == 0) return place.stack;
  const auto [entry, is_new] = tail_calls_.try_emplace(std::uint64_t{place.location} << 32 | next);
  if (is_new) {
    const CodeAddress* const callee = next != 0 ? &calls_[next]->address : nullptr;
    for (const CodeAddress& jump : tail_calls_between(calls_[place.location]->address, callee)) {
      entry->second.push_back(catalog_->frames_of(jump));
    }
  }
  std::uint32_t stack = place.stack;
  for (const CallFrames& frames : entry->second) stack = catalog_->stack_of(stack, frames);
  return stack;
}

}  // namespace heaplight::runners::native
