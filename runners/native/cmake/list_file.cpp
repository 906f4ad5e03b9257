#include "runners/native/cmake/list_file.h"

#include <algorithm>
#include <optional>

#include "protocol/text.h"

namespace heaplight::runners::native::cmake {
namespace {

void skip(std::string_view& text, std::size_t count) { text.remove_prefix(std::min(count, text.size())); }

/// Takes `[[text]]` or `[=[text]=]`, if that comes next.
std::optional<std::string> take_bracketed(std::string_view& text) {
  const std::size_t second = text.find_first_not_of('=', 1);
  if (!text.starts_with('[') || second == std::string_view::npos || text[second] != '[') return std::nullopt;
  std::string close(text.substr(0, second + 1));
  close.front() = close.back() = ']';
  skip(text, close.size());
  std::string content(text.substr(0, text.find(close)));
  skip(text, content.size() + close.size());
  return content;
}

std::string take_until(std::string_view& text, std::string_view ends) {
  std::string word;
  for (; !text.empty() && ends.find(text.front()) == std::string_view::npos; skip(text, 1)) {
    if (text.front() == '\\' && text.size() > 1) skip(text, 1);
    word += text.front();
  }
  return word;
}

std::string take_word(std::string_view& text) {
  if (auto content = take_bracketed(text)) return std::move(*content);
  if (!text.starts_with('"')) return take_until(text, " \t\r\n()#");
  skip(text, 1);
  std::string word = take_until(text, "\"");
  skip(text, 1);
  return word;
}

}  // namespace

std::vector<ListCommand> parse_list_file(std::string_view text) {
  if (text.starts_with("\xEF\xBB\xBF")) skip(text, 3);
  std::vector<ListCommand> commands;
  for (int depth = 0; !text.empty();) {
    const char next = text.front();
    if (next == '#') {
      skip(text, 1);
      if (!take_bracketed(text)) skip(text, text.find('\n'));
    } else if (std::string_view(" \t\r\n()").find(next) != std::string_view::npos) {
      if (next == '(' && !commands.empty()) ++depth;
      if (next == ')' && depth > 0) --depth;
      skip(text, 1);
    } else if (depth > 0) {
      commands.back().arguments.push_back(take_word(text));
    } else {
      commands.push_back({ascii_lowercase(take_word(text)), {}});
    }
  }
  return commands;
}

}  // namespace heaplight::runners::native::cmake
