// The runner's view of what the .NET agent writes. Every id is checked, since the program can overwrite that memory.
// Any thread may call it.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "runners/counting/recording/agent_memory.h"
#include "runners/dotnet/agent/managed_tables.h"

namespace heaplight::runners::dotnet {

namespace managed = agent::managed;

class ManagedMemory : public AgentMemory {
 public:
  /// Sets `for_agent` to the descriptor to send. Throws std::system_error.
  ManagedMemory(std::uint32_t process_id, std::string process_name, Descriptor& for_agent);

  [[nodiscard]] managed::Header& managed_header() const { return *managed_.header; }

  // Each gives nothing for an entry that cannot be right.
  [[nodiscard]] std::string text(managed::Text text) const;
  [[nodiscard]] std::optional<managed::Module> module(std::uint32_t id) const;
  [[nodiscard]] std::optional<managed::Method> method(std::uint32_t id) const;
  [[nodiscard]] std::optional<managed::Place> place(std::uint32_t id) const;
  [[nodiscard]] std::optional<managed::Type> type(std::uint32_t id) const;
  [[nodiscard]] std::vector<std::uint32_t> arguments_of(const managed::Type& type) const;
  [[nodiscard]] std::uint32_t type_of_counter(std::uint32_t counter) const;

  /// Those from the index `next` on that the ring still holds. Moves `next` past them.
  [[nodiscard]] std::vector<managed::Collection> collections_from(std::uint32_t& next) const;

 private:
  managed::Layout managed_;
};

}  // namespace heaplight::runners::dotnet
