// An executable or library that the loader has mapped.
#pragma once

#include <link.h>

#include <algorithm>
#include <cstdint>
#include <span>
#include <string_view>

namespace heaplight::agent::dotnet {

struct NativeModule {
  using Segment = ElfW(Phdr);

  std::string_view path;  ///< Empty for the executable.
  std::uintptr_t load_bias = 0;
  std::span<const Segment> segments;

  [[nodiscard]] char* start_of(const Segment& segment) const {
    return reinterpret_cast<char*>(load_bias + segment.p_vaddr);
  }

  /// Null if it has none.
  [[nodiscard]] const Segment* segment_of_type(std::uint32_t type) const {
    const auto found = std::ranges::find(segments, type, &Segment::p_type);
    return found != segments.end() ? &*found : nullptr;
  }

  [[nodiscard]] bool holds(std::uintptr_t address, std::uint32_t flags = 0) const {
    return std::ranges::any_of(segments, [&](const Segment& each) {
      return each.p_type == PT_LOAD && (each.p_flags & flags) == flags &&
             address - load_bias - each.p_vaddr < each.p_memsz;
    });
  }
};

/// It has no segments if the address is in none.
inline NativeModule native_module_at(std::uintptr_t address) {
  struct Search {
    std::uintptr_t address;
    NativeModule found;
  } search{address};
  dl_iterate_phdr(
      [](dl_phdr_info* info, std::size_t /*size*/, void* data) {
        auto& [wanted, found] = *static_cast<Search*>(data);
        const NativeModule module{info->dlpi_name, info->dlpi_addr, {info->dlpi_phdr, info->dlpi_phnum}};
        if (!module.holds(wanted)) return 0;
        found = module;
        return 1;
      },
      &search);
  return search.found;
}

}  // namespace heaplight::agent::dotnet
