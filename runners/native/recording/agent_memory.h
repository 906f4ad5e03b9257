// The runner's view of what one process's agent writes. Every id is checked, since the program
// can overwrite that memory. Any thread may call it.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "runners/native/agent/shared_memory.h"
#include "runners/native/symbols/binary.h"
#include "runners/process/descriptor.h"

namespace heaplight::runners::native {

struct LoadedBinary {
  Binary* binary = nullptr;
  std::uint64_t load_bias = 0;
};

/// An instruction, as its file numbers it.
struct CodeAddress {
  Binary* binary = nullptr;  ///< Null for generated code.
  std::uint64_t address = 0;
  /// It stands for the function that starts here, and for no line within it.
  bool is_entry = false;
};

class AgentMemory {
 public:
  /// Sets `for_agent` to the descriptor to send. Throws std::system_error.
  AgentMemory(std::uint32_t shrink, std::uint32_t process_id, std::string process_name, Descriptor& for_agent);
  ~AgentMemory();
  AgentMemory(const AgentMemory&) = delete;
  AgentMemory& operator=(const AgentMemory&) = delete;

  [[nodiscard]] std::uint32_t process_id() const { return process_id_; }
  [[nodiscard]] const std::string& process_name() const { return process_name_; }

  /// Whether the process has ended, or has become another program.
  [[nodiscard]] bool is_abandoned() const;

  [[nodiscard]] const agent::shared::Header& header() const { return *layout_.header; }

  /// The process's clock, which stands still once its test has ended.
  [[nodiscard]] std::uint64_t clock_ns() const;

  void set_paused(bool is_paused) const { layout_.header->is_paused = is_paused ? 1 : 0; }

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
  [[nodiscard]] std::optional<LoadedBinary> module(std::uint32_t id, Binaries& binaries) const;
  /// The call that a location returns from, or the entry that it names.
  [[nodiscard]] std::optional<CodeAddress> call_at(std::uint32_t location, Binaries& binaries) const;

 private:
  template <class T>
  std::uint32_t count_of(const agent::shared::Table<T>& table, const std::atomic<std::uint32_t>& last) const;

  std::uint32_t process_id_;
  std::string process_name_;
  Descriptor file_;
  agent::shared::Layout layout_;
};

/// The text in a fixed array, which need not end in a null.
template <std::size_t Size>
std::string text_in(const std::array<char, Size>& letters) {
  const std::string all(letters.data(), Size);
  return all.substr(0, all.find('\0'));
}

}  // namespace heaplight::runners::native
