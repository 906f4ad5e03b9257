#include "runners/dotnet/agent/tracker.h"

#include <bit>
#include <ranges>

namespace heaplight::agent::dotnet {
namespace {

constexpr auto relaxed = std::memory_order_relaxed;

[[gnu::noinline]] void empty_caches(ThreadState& thread, std::uint32_t unloads) {
  thread.unloads = unloads;
  thread.walker.forget();
  thread.code.clear();
  thread.types.clear();
}

/// The root if the runtime cannot walk the stack either.
[[gnu::noinline]] StackTrie::Index snapshot_stack(Agent& agent, ThreadState& thread) {
  StackTrie::Index node = StackTrie::root;
  if (!agent.runtime.snapshot_stack(thread.snapshot)) return node;
  for (const std::uintptr_t address : std::views::reverse(thread.snapshot)) {
    const std::uint32_t place =
        address != 0 ? thread.code.find(address, agent.tables).location : agent.descriptions.native_place();
    if (place != 0) node = thread.trie.child(node, place, agent.tables);
  }
  return node;
}

/// They are much the same for every allocation, and the walker is fastest when the leaf tells stacks apart.
void skip_runtime_frames(const Agent& agent, ThreadState& thread, Registers& registers) {
  for (std::uintptr_t& skipped_before : thread.runtime_frames) {
    if (registers.ip != skipped_before) {
      const auto [place, rule] = thread.code.find(registers.ip, agent.tables);
      const bool is_chained = rule.kind == FrameKind::from_bp && rule.offset == 2 && rule.saved_bp == 2;
      if (place != agent.descriptions.native_place() || !is_chained) return;
      skipped_before = registers.ip;
    }
    registers = {registers.bp[1], registers.bp + 2, reinterpret_cast<const std::uintptr_t*>(registers.bp[0])};
  }
}

StackTrie::Index walk_stack(Agent& agent, ThreadState& thread, Registers caller) {
  if (const std::uint32_t unloads = agent.unloads.load(std::memory_order_acquire); unloads != thread.unloads) {
    empty_caches(thread, unloads);
  }
  if (agent.takes_plain_stacks) [[unlikely]] {
    return snapshot_stack(agent, thread);
  }
  if (agent.is_suspending.load(relaxed)) [[unlikely]] {
    agent.runtime.restore_return_addresses();
  }
  skip_runtime_frames(agent, thread, caller);
  const StackTrie::Index node = thread.walker.walk(caller, thread.trie, thread.code, agent.tables);
  return node != StackWalker::lost ? node : snapshot_stack(agent, thread);
}

/// Counters are found by type as well, so a node's own field is free for this.
StackOwner owner_of(Agent& agent, StackTrie::Node& node) {
  if (node.counter == 0) node.counter = std::bit_cast<std::uint32_t>(agent.owners.owner_of(node.shared_id));
  return std::bit_cast<StackOwner>(node.counter);
}

[[gnu::noinline]] void look_for_hook(Agent& agent, TestHooks& hooks, const Registers& caller) {
  ThreadState* const thread = agent.threads.own();
  const StackTrie::Index node = thread != nullptr ? walk_stack(agent, *thread, caller) : StackTrie::root;
  if (node != StackTrie::root && !owner_of(agent, thread->trie[node]).is_in_hook) hooks.notice_outside();
}

/// The compiler puts string literals and the like outside the heap, and the runtime counts them as no allocation.
bool is_in_heap(const Agent& agent, ThreadState& thread, std::uintptr_t object) {
  const std::uintptr_t page = object >> 12;
  if (page == thread.heap_page) return true;
  if (agent.runtime.is_frozen(object)) return false;
  thread.heap_page = page;
  return true;
}

[[gnu::noinline]] std::uint32_t add_type(Agent& agent, ThreadState& thread, ClassId type) {
  const std::uint32_t id = agent.descriptions.type_of(type);
  if (id != 0 && !thread.types.insert(static_cast<std::uint64_t>(type), id)) {
    agent.tables.report(shared::Gap::out_of_memory);
  }
  return id;
}

[[gnu::noinline]] std::uint32_t add_counter(const Tables& tables, ThreadState& thread, std::uint64_t key,
                                            std::uint32_t shared_node, std::uint32_t type, std::uint64_t size) {
  const std::uint32_t id = type == 0 ? 0 : tables.claim(tables.counters, tables.header->counters);
  if (id == 0) return 0;
  tables.managed.counter_types[id] = type;
  tables.counters[id].size.set(size);
  tables.counters[id].node.set(shared_node);
  if (!thread.counters.insert(key, id)) tables.report(shared::Gap::out_of_memory);
  return id;
}

/// 0 when there is no room.
std::uint32_t counter_for(Agent& agent, ThreadState& thread, std::uint32_t shared_node, ClassId type,
                          std::uint64_t size) {
  std::uint32_t type_id = thread.types.find(static_cast<std::uint64_t>(type));
  if (type_id == 0) type_id = add_type(agent, thread, type);
  const std::uint64_t key =
      std::uint64_t{type_id} << 38 | std::uint64_t{shared::size_class_of(size)} << 32 | shared_node;
  const std::uint32_t found = thread.counters.find(key);
  return found != 0 ? found : add_counter(agent.tables, thread, key, shared_node, type_id, size);
}

void add_object(Agent& agent, ThreadState& thread, const LiveObject& object) {
  if (!thread.new_objects.push_back(object)) [[unlikely]] {
    agent.tables.report(shared::Gap::out_of_memory);
    return;
  }
  const std::int64_t objects = weight_of(object.size, agent.sample_bytes);
  const std::int64_t bytes = objects * static_cast<std::int64_t>(object.size);
  shared::Counter& counter = agent.tables.counters[object.counter];
  counter.allocated_objects.add(objects);
  counter.allocated_bytes.add(bytes);
  thread.unpublished.objects += objects;
  thread.unpublished.bytes += bytes;
  if (++thread.unpublished_changes > thread.changes_allowed || thread.unpublished.bytes > shared::slack_bytes) {
    agent.time.publish(thread);
  }
}

}  // namespace

void count_allocation(Agent& agent, std::uintptr_t object, ClassId type, const Registers& caller) {
  using State = TestWindow::State;
  State state = State::open;
  if (agent.hooks) {
    if (TestHooks::may_have_thrown()) look_for_hook(agent, *agent.hooks, caller);
    state = agent.window.state_at_allocation();
  }
  if (state == State::closed || agent.is_over.load(relaxed) || agent.tables.header->is_paused.load(relaxed) != 0) {
    return;
  }
  ThreadState* const thread = agent.threads.own();
  if (thread == nullptr) return;

  const std::uint64_t size = agent.runtime.object_size(object);
  if (agent.sample_bytes != 0 && !thread->sampler.picks(size, agent.sample_bytes)) return;
  if (!is_in_heap(agent, *thread, object)) return;

  StackTrie::Node& node = thread->trie[walk_stack(agent, *thread, caller)];
  if (agent.hooks) {
    const StackOwner owner = owner_of(agent, node);
    if (!(state == State::open ? owner.is_tests : owner.is_background)) return;
  }
  const std::uint32_t counter = counter_for(agent, *thread, node.shared_id, type, size);
  if (counter != 0) add_object(agent, *thread, {object, counter, size});
}

}  // namespace heaplight::agent::dotnet
