// The runner's view of what one process's agent writes. Every id is checked, since the program
// can overwrite that memory. Any thread may call it.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "runners/counting/agent/shared_memory.h"
#include "runners/process/descriptor.h"

namespace heaplight::runners {

class AgentMemory {
 public:
  /// Sets `for_agent` to the descriptor to send. `extra_bytes` follow the layout, for tables that only one kind of
  /// agent has. Throws std::system_error.
  AgentMemory(std::uint32_t shrink, std::uint32_t process_id, std::string process_name, Descriptor& for_agent,
              std::size_t extra_bytes = 0);
  ~AgentMemory();
  AgentMemory(const AgentMemory&) = delete;
  AgentMemory& operator=(const AgentMemory&) = delete;

  [[nodiscard]] std::uint32_t process_id() const { return process_id_; }
  [[nodiscard]] const std::string& process_name() const { return process_name_; }

  /// Whether the process has ended, or has become another program.
  [[nodiscard]] bool is_abandoned() const;

  [[nodiscard]] const agent::shared::Layout& layout() const { return layout_; }
  [[nodiscard]] const agent::shared::Header& header() const { return *layout_.header; }

  /// The process's clock, which stands still once its test has ended.
  [[nodiscard]] std::uint64_t clock_ns() const;

  [[nodiscard]] bool has(agent::shared::Gap gap) const {
    return (header().gaps & static_cast<std::uint32_t>(gap)) != 0;
  }

  void set_paused(bool is_paused) const { layout_.header->is_paused = is_paused ? 1 : 0; }

  /// A thread often gets its name after its first allocation, which is when the agent read it.
  [[nodiscard]] std::string current_name(const agent::shared::Thread& thread) const;

  /// Ids from 1 to this can be read.
  [[nodiscard]] std::uint32_t counter_count() const;
  [[nodiscard]] const agent::shared::Counter& counter(std::uint32_t id) const { return layout_.counters[id]; }
  [[nodiscard]] agent::shared::Lost lost(std::uint32_t counter) const { return layout_.lost[counter]; }
  [[nodiscard]] std::uint32_t module_count() const;
  [[nodiscard]] std::uint32_t reading_count() const;
  [[nodiscard]] agent::shared::Reading reading(std::uint32_t id) const { return layout_.readings[id]; }

  // Each gives nothing for an entry that cannot be right.
  [[nodiscard]] std::optional<agent::shared::Node> node(std::uint32_t id) const;
  [[nodiscard]] std::optional<agent::shared::Thread> thread(std::uint32_t id) const;
  [[nodiscard]] std::optional<agent::shared::LoggedCounts> logged_counts(std::uint32_t id) const;

  /// A list, since a stack can be too deep for recursion.
  using Path = std::vector<std::pair<std::uint32_t, agent::shared::Node>>;

  /// Sets `path` to the nodes from `id` towards its root, up to the first that `is_known`. False if one cannot be
  /// right.
  template <class IsKnown>
  [[nodiscard]] bool find_path(std::uint32_t id, IsKnown is_known, Path& path) const {
    path.clear();
    while (!is_known(id)) {
      const auto entry = node(id);
      if (!entry) return false;
      path.emplace_back(id, *entry);
      id = entry->parent;
      if (id == 0) break;
    }
    return true;
  }

 private:
  template <class T>
  std::uint32_t count_of(const agent::shared::Table<T>& table, const std::atomic<std::uint32_t>& last) const;

  std::uint32_t process_id_;
  std::string process_name_;
  Descriptor file_;
  std::size_t size_bytes_;
  agent::shared::Layout layout_;
};

/// The text in a fixed array, which need not end in a null.
template <std::size_t Size>
std::string text_in(const std::array<char, Size>& letters) {
  const std::string all(letters.data(), Size);
  return all.substr(0, all.find('\0'));
}

}  // namespace heaplight::runners
