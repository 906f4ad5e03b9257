// Measures JSON and XML before they are parsed. The parsers' trees are copied, printed and freed by recursion, so a
// text that is nested deeply enough would overflow the stack. The text need not be valid.
#pragma once

#include <cstddef>
#include <string_view>

namespace heaplight {

struct TreeSize {
  int depth = 0;
  std::size_t values = 0;  ///< An empty list or object counts as holding one.
};

/// Comments are passed over, since some parsers allow them.
TreeSize measure_json(std::string_view text);

/// The text, or else, if it is nested deeper than `limits::document_depth`, one that no parser takes for JSON.
std::string_view json_unless_too_deep(std::string_view text);

/// Whether its elements are nested deeper than `limits::document_depth`.
bool is_xml_too_deep(std::string_view text);

}  // namespace heaplight
