#include "daemon/cli/place.h"

#include <charconv>
#include <filesystem>

#include "protocol/error.h"

namespace heaplight::cli {

workspace::TestChoice parse_place(std::string place) {
  std::int64_t line = 0;
  for (std::error_code ignored; !std::filesystem::exists(place, ignored);) {
    const std::size_t colon = place.rfind(':');
    if (colon == std::string::npos) break;
    const auto [end, error] = std::from_chars(place.data() + colon + 1, place.data() + place.size(), line);
    if (error != std::errc() || end != place.data() + place.size()) break;
    if (line < 1) throw UserError(place + " names no line.", "Count lines from 1.");
    place.resize(colon);
  }
  return {.file = place, .line = line};
}

}  // namespace heaplight::cli
