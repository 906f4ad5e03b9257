#include "runners/dotnet/recording/managed_memory.h"

#include <algorithm>
#include <utility>

namespace heaplight::runners::dotnet {
namespace {

template <class T>
std::optional<T> entry_of(const agent::shared::Table<T>& table, std::uint32_t last, std::uint32_t id) {
  return table.holds(id) && id <= last ? std::optional(table[id]) : std::nullopt;
}

template <class Container, class T>
Container slice_of(const agent::shared::Table<T>& table, std::uint32_t first, std::uint32_t count) {
  constexpr std::uint32_t longest = 1U << 14;
  if (count > longest || !table.holds(std::uint64_t{first} + count)) return {};
  return Container(&table[first], &table[first + count]);
}

}  // namespace

ManagedMemory::ManagedMemory(std::uint32_t process_id, std::string process_name, Descriptor& for_agent)
    : AgentMemory(0, process_id, std::move(process_name), for_agent, managed::Layout::size_in_bytes()),
      managed_(managed::Layout::after(layout())) {}

std::string ManagedMemory::text(managed::Text text) const {
  return slice_of<std::string>(managed_.letters, text.first, text.size);
}

std::optional<managed::Module> ManagedMemory::module(std::uint32_t id) const {
  return entry_of(managed_.modules, managed_.header->modules, id);
}

std::optional<managed::Method> ManagedMemory::method(std::uint32_t id) const {
  return entry_of(managed_.methods, managed_.header->methods, id);
}

std::optional<managed::Place> ManagedMemory::place(std::uint32_t id) const {
  return entry_of(managed_.places, managed_.header->places, id);
}

std::optional<managed::Type> ManagedMemory::type(std::uint32_t id) const {
  return entry_of(managed_.types, managed_.header->types, id);
}

std::vector<std::uint32_t> ManagedMemory::arguments_of(const managed::Type& type) const {
  return slice_of<std::vector<std::uint32_t>>(managed_.type_arguments, type.first_argument, type.argument_count);
}

std::uint32_t ManagedMemory::type_of_counter(std::uint32_t counter) const {
  return managed_.counter_types.holds(counter) ? managed_.counter_types[counter] : 0;
}

std::vector<managed::Collection> ManagedMemory::collections_from(std::uint32_t& next) const {
  // The agent may be writing the entry after its last.
  const auto oldest_whole = [&] {
    const std::uint32_t count = managed_.header->collections;
    return count - std::min(count, managed_.collections.capacity - 1);
  };
  std::vector<managed::Collection> collections;
  const std::uint32_t end = managed_.header->collections;
  for (next = std::max(next, oldest_whole()); next < end; ++next) {
    const managed::Collection collection = managed_.collection(next);
    if (next >= oldest_whole()) collections.push_back(collection);
  }
  return collections;
}

}  // namespace heaplight::runners::dotnet
