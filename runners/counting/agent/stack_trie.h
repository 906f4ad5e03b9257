// One thread's stacks. The runner sees each node's parent and location; the links downward are private.
// Valid when zeroed, and usable after `restart`.
#pragma once

#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <array>
#include <cstdint>

#include "runners/counting/agent/id_map.h"
#include "runners/counting/agent/pages.h"
#include "runners/counting/agent/shared_tables.h"

namespace heaplight::agent {

class StackTrie {
 public:
  using Index = std::uint32_t;
  static constexpr Index root = 0;

  struct Node {
    std::uint32_t shared_id;
    std::uint32_t counter;  ///< 0 until something is allocated here.
    // Most nodes have few children, and finding one then touches no other memory.
    std::array<std::uint32_t, 3> child_locations;
    std::array<Index, 3> children;
  };

  /// Makes it the calling thread's. False if there is no room.
  [[nodiscard]] bool restart(const SharedTables& tables) {
    // Past this many threads, new ones go on with the tries of dead ones, so that a server with a thread per request
    // has a profile of bounded size.
    constexpr std::uint32_t most_distinct_threads = 1024;
    if (is_shared_) return true;
    const bool is_shared = tables.header->threads >= most_distinct_threads;
    shared::Thread thread{};
    if (!is_shared) {
      thread.thread_id = static_cast<std::uint32_t>(syscall(SYS_gettid));
      prctl(PR_GET_NAME, thread.name.data());
    }
    nodes_.resize(0);
    further_children_.clear();
    const std::uint32_t thread_id = tables.append(tables.threads, tables.header->threads, thread);
    const std::uint32_t id = thread_id == 0 ? 0 : tables.append(tables.nodes, tables.header->nodes, {0, thread_id});
    if (id == 0 || !nodes_.push_back({id})) return false;
    is_shared_ = is_shared;
    return true;
  }

  Node& operator[](Index index) const { return nodes_[index]; }

  /// With no room for a new node, the stack is cut short at `parent`.
  Index child(Index parent, std::uint32_t location, const SharedTables& tables) {
    const Node& node = nodes_[parent];
    if (node.child_locations[0] == location) return node.children[0];
    if (node.child_locations[1] == location) return node.children[1];
    if (node.child_locations[2] == location) return node.children[2];
    const Index found = node.child_locations[2] == 0 ? 0 : further_children_.find(key(parent, location));
    return found != 0 ? found : add_child(parent, location, tables);
  }

 private:
  static std::uint64_t key(Index parent, std::uint32_t location) { return std::uint64_t{location} << 32 | parent; }

  [[gnu::noinline]] Index add_child(Index parent, std::uint32_t location, const SharedTables& tables) {
    const auto index = static_cast<Index>(nodes_.size());
    const std::uint32_t id = tables.append(tables.nodes, tables.header->nodes, {nodes_[parent].shared_id, location});
    if (id == 0) return parent;
    if (nodes_.push_back({id}) && link(parent, location, index)) return index;
    tables.report(shared::Gap::out_of_memory);
    return parent;
  }

  bool link(Index parent, std::uint32_t location, Index index) {
    Node& node = nodes_[parent];
    for (std::size_t slot = 0; slot < node.children.size(); ++slot) {
      if (node.child_locations[slot] != 0) continue;
      node.child_locations[slot] = location;
      node.children[slot] = index;
      return true;
    }
    return further_children_.insert(key(parent, location), index);
  }

  PageVector<Node> nodes_;
  IdMap further_children_;
  bool is_shared_ = false;
};

}  // namespace heaplight::agent
