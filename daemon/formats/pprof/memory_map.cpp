#include "daemon/formats/pprof/memory_map.h"

#include <algorithm>
#include <map>
#include <optional>
#include <string>
#include <utility>

#include "daemon/formats/line_scanner.h"

namespace heaplight::formats {
namespace {

using Mapping = ImportedProfile::Mapping;

/// A line of /proc/PID/maps, or the brief `START-END: PATH (@OFFSET) BUILD_ID`. Nothing unless it maps code.
std::optional<Mapping> mapping_in(std::string_view line) {
  LineScanner scanner(line);
  Mapping mapping;
  if (!scanner.take_hex(mapping.start)) return std::nullopt;
  scanner.take("-");
  if (!scanner.take_hex(mapping.limit)) return std::nullopt;
  scanner.take(":");
  std::string_view word = scanner.take_word();
  if (!word.empty() && word.find_first_not_of("-rwxps") == std::string_view::npos) {
    if (word.find('x') == std::string_view::npos) return std::nullopt;
    std::uint64_t unused = 0;
    if (LineScanner full = scanner; full.take_hex(mapping.file_offset) && full.take_hex(unused) && full.take(":") &&
                                    full.take_hex(unused) && full.take_number(unused)) {
      mapping.path = full.rest();
      return mapping;
    }
    mapping.file_offset = 0;
    word = scanner.take_word();
  }
  mapping.path = word;
  if (scanner.take("(@") && scanner.take_hex(mapping.file_offset)) scanner.take(")");
  mapping.build_id = bytes_from_hex(scanner.take_word());
  return mapping;
}

}  // namespace

bool starts_memory_map(std::string_view line) {
  return line.ends_with("MAPPED_LIBRARIES:") || line.ends_with("--- Memory map: ---");
}

void read_memory_map(Lines& lines, ImportedProfile& profile) {
  while (!lines.has_ended() && !starts_memory_map(lines.line())) lines.advance();
  std::string build;
  std::map<std::uint64_t, std::uint32_t> by_limit;
  for (; !lines.has_ended(); lines.advance()) {
    if (LineScanner scanner(lines.line()); scanner.take("build=")) build = scanner.rest();
    std::optional<Mapping> mapping = mapping_in(lines.line());
    if (!mapping) continue;
    if (constexpr std::string_view variable = "$build"; mapping->path.starts_with(variable)) {
      mapping->path.replace(0, variable.size(), build);
    }
    by_limit.emplace(mapping->limit, profile.mappings.size());
    profile.add_mapping(std::move(*mapping), lines.input());
  }
  for (ImportedProfile::Location& location : profile.locations) {
    const auto found = by_limit.upper_bound(location.address);
    if (found != by_limit.end() && profile.mappings[found->second].start <= location.address) {
      location.mapping = found->second;
    }
  }
}

}  // namespace heaplight::formats
