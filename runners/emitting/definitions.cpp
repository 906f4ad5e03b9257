#include "runners/emitting/definitions.h"

#include <boost/unordered/unordered_flat_map.hpp>
#include <utility>

#include "protocol/run.pb.h"

namespace heaplight::runners {
namespace {

std::uint64_t pair_key(std::uint32_t high, std::uint32_t low) { return std::uint64_t{high} << 32 | low; }

}  // namespace

struct Definitions::State {
  boost::unordered_flat_map<std::uint64_t, std::uint32_t> stack_ids;
  boost::unordered_flat_map<std::pair<std::uint64_t, std::uint64_t>, std::uint32_t> site_ids;
  std::uint32_t function_count = 0, frame_count = 0, thread_count = 0, type_count = 0;
  records::Record functions, frames, stacks, threads, types, sites;
};

Definitions::Definitions() : state_(std::make_unique<State>()) {}

Definitions::~Definitions() = default;

std::uint32_t Definitions::add(records::Function function) {
  *state_->functions.mutable_functions()->add_functions() = std::move(function);
  return ++state_->function_count;
}

std::uint32_t Definitions::add(records::Frame frame) {
  *state_->frames.mutable_frames()->add_frames() = std::move(frame);
  return ++state_->frame_count;
}

std::uint32_t Definitions::add(records::Type type) {
  *state_->types.mutable_types()->add_types() = std::move(type);
  return ++state_->type_count;
}

std::uint32_t Definitions::add(records::Thread thread) {
  *state_->threads.mutable_threads()->add_threads() = std::move(thread);
  return ++state_->thread_count;
}

std::uint32_t Definitions::stack_of(std::uint32_t parent, std::uint32_t frame) {
  const auto [entry, is_new] = state_->stack_ids.try_emplace(pair_key(parent, frame), state_->stack_ids.size() + 1);
  if (is_new) {
    state_->stacks.mutable_stacks()->add_parents(parent);
    state_->stacks.mutable_stacks()->add_frames(frame);
  }
  return entry->second;
}

std::uint32_t Definitions::site_of(const SiteKey& key) {
  const auto [entry, is_new] = state_->site_ids.try_emplace(
      {pair_key(key.thread, key.stack), pair_key(key.type, key.size_class)}, state_->site_ids.size() + 1);
  if (is_new) {
    records::Sites& sites = *state_->sites.mutable_sites();
    sites.add_stacks(key.stack);
    sites.add_threads(key.thread);
    sites.add_types(key.type);
    sites.add_size_classes(key.size_class);
  }
  return entry->second;
}

void Definitions::emit_new(RunHost& host) {
  State& state = *state_;
  for (records::Record* record :
       {&state.functions, &state.frames, &state.stacks, &state.threads, &state.types, &state.sites}) {
    if (record->kind_case() != records::Record::KIND_NOT_SET) host.emit(*record);
    record->Clear();
  }
}

}  // namespace heaplight::runners
