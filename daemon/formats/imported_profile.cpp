#include "daemon/formats/imported_profile.h"

#include <bit>
#include <charconv>
#include <climits>
#include <utility>

namespace heaplight::formats {

std::uint64_t ImportedProfile::Mapping::likely_address_in_file(std::uint64_t address) const {
  // An executable that is linked for a fixed place lies this low. What the loader has moved lies far above.
  constexpr std::uint64_t lowest_moved_address = std::uint64_t{1} << 30;
  return start < lowest_moved_address || address < start ? address : address - start + file_offset;
}

void ImportedProfile::add_sample(std::span<const std::uint32_t> outermost_first, Input& input) {
  input.check_depth(outermost_first.size());
  const std::size_t known_nodes = stacks.nodes().size();
  sample_stacks.push_back(stacks.add(outermost_first));
  input.charge((stacks.nodes().size() - known_nodes) * StackTrie::most_bytes_per_node +
               (metrics.size() + 2) * sizeof(std::int64_t));
}

std::uint32_t ImportedProfile::add_function(Function function, Input& input) {
  input.charge(sizeof(Function) + function.name.size() + function.full_name.size() + function.file.size());
  functions.push_back(std::move(function));
  return functions.size() - 1;
}

void ImportedProfile::add_mapping(Mapping mapping, Input& input) {
  // Each function's record repeats these.
  if (mapping.path.size() + mapping.build_id.size() > PATH_MAX) input.reject("is damaged: a module's path is too long");
  input.charge(sizeof(Mapping) + mapping.path.size() + mapping.build_id.size());
  if (constexpr std::string_view gone = " (deleted)"; mapping.path.ends_with(gone)) {
    mapping.path.resize(mapping.path.size() - gone.size());
  }
  mappings.push_back(std::move(mapping));
}

std::uint8_t size_class_of(std::int64_t size_bytes) {
  return size_bytes <= 1 ? 0 : std::bit_width(static_cast<std::uint64_t>(size_bytes - 1));
}

std::string bytes_from_hex(std::string_view digits) {
  std::string bytes;
  for (; digits.size() >= 2; digits.remove_prefix(2)) {
    std::uint8_t byte = 0;
    const char* const first = &digits.front();
    if (std::from_chars(first, first + 2, byte, 16).ptr != first + 2) return {};
    bytes += static_cast<char>(byte);
  }
  return digits.empty() ? bytes : std::string();
}

}  // namespace heaplight::formats
