// A hash for what is stored or shown, which must not change with the standard library that Heaplight was built with.
#pragma once

#include <cstdint>
#include <string_view>

namespace heaplight {

/// 64-bit FNV-1a. Stored histories are found by it, so it can never change.
constexpr std::uint64_t stable_hash(std::string_view text) {
  std::uint64_t hash = 0xCBF29CE484222325;
  for (const char byte : text) hash = (hash ^ static_cast<unsigned char>(byte)) * 0x100000001B3;
  return hash;
}

}  // namespace heaplight
