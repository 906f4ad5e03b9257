// Finds the lines of one version of a file in another, from hashes alone.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

namespace heaplight::profile {

/// As SourceFile.line_hashes in run.proto.
using LineHashes = std::vector<std::uint32_t>;

/// `text` is UTF-8.
LineHashes hash_lines(std::string_view text);

struct MatchedLine {
  std::uint32_t line = 0;  ///< From 1; 0 if the line is gone.
  bool is_edited = false;  ///< It is the same line, with other text.
};

/// For each line of `before`, where it is in `after`.
std::vector<MatchedLine> match_lines(const LineHashes& before, const LineHashes& after);

}  // namespace heaplight::profile
