#include "daemon/workspace/settings/toml_size.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstddef>

#include "protocol/limits.h"

namespace heaplight::workspace {
namespace {

/// `text` starts with the string's first quote.
std::size_t toml_string_size(std::string_view text) {
  const bool is_long = text.starts_with(R"(""")") || text.starts_with("'''");
  const std::string_view quote = text.substr(0, is_long ? 3 : 1);
  std::size_t size = quote.size();
  while (size < text.size() && !text.substr(size).starts_with(quote)) {
    size += text[size] == '\\' && quote[0] == '"' ? 2 : 1;
  }
  // A long string may end in quotes of its own.
  return std::min(text.size(), is_long ? text.find_first_not_of(quote[0], size) : size + 1);
}

}  // namespace

std::optional<TomlExcess> find_excess(std::string_view toml) {
  int brackets = 0;
  int dots = 0;  // In the present key.
  std::size_t values = 0;
  for (std::size_t at = 0; at < toml.size(); ++at) {
    const char letter = toml[at];
    if (letter == '"' || letter == '\'') at += toml_string_size(toml.substr(at)) - 1;
    if (letter == '#') at = std::min(toml.find('\n', at), toml.size()) - 1;
    if (letter == '[' || letter == '{') ++brackets;
    if (letter == ']' || letter == '}') --brackets;
    if (letter == '.') ++dots;
    if (letter == '=' || letter == ',' || letter == '\n') dots = 0;
    if (letter == '=' || letter == ',' || letter == '.' || letter == '[') ++values;

    const bool is_too_deep = brackets + dots > limits::toml_depth;
    if (!is_too_deep && values <= limits::settings_values) continue;
    return TomlExcess{static_cast<int>(std::ranges::count(toml.substr(0, at), '\n')) + 1,
                      is_too_deep ? fmt::format("This is nested more than {} deep.", limits::toml_depth)
                                  : fmt::format("The file has more than {} values.", limits::settings_values)};
  }
  return std::nullopt;
}

}  // namespace heaplight::workspace
