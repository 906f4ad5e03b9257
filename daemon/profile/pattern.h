// The patterns of heaplight.toml.
#pragma once

#include <string_view>

namespace heaplight::profile {

/// Whether all of `text` fits a pattern in which `*` stands for any text.
inline bool fits(std::string_view text, std::string_view pattern) {
  std::size_t star = pattern.find('*');
  if (star == std::string_view::npos) return text == pattern;
  if (!text.starts_with(pattern.substr(0, star))) return false;
  text.remove_prefix(star);
  pattern.remove_prefix(star + 1);
  // The earliest place for a piece leaves the most room for the rest, so nothing is tried twice.
  while ((star = pattern.find('*')) != std::string_view::npos) {
    const std::size_t found = text.find(pattern.substr(0, star));
    if (found == std::string_view::npos) return false;
    text.remove_prefix(found + star);
    pattern.remove_prefix(star + 1);
  }
  return text.ends_with(pattern);
}

}  // namespace heaplight::profile
