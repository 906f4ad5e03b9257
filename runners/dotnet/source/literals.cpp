#include "runners/dotnet/source/literals.h"

#include <algorithm>

namespace heaplight::runners::dotnet::source {
namespace {

std::size_t run_of(char letter, std::string_view text) { return std::min(text.find_first_not_of(letter), text.size()); }

std::size_t nested_literal_size(std::string_view text, int depth);

/// The length of an interpolation's expression and format, up to its closing brace.
std::size_t interpolation_size(std::string_view text, int depth) {
  int brackets = 0;
  std::size_t at = 0;
  while (at < text.size()) {
    const std::string_view rest = text.substr(at);
    if (brackets == 0 && (rest[0] == '}' || rest[0] == ';')) break;
    // A format is not code: it may have a lone quote.
    if (brackets == 0 && rest[0] == ':') return std::min(text.find_first_of("}\"\n", at), text.size());
    if (rest[0] == '(' || rest[0] == '[' || rest[0] == '{') ++brackets;
    if (rest[0] == ')' || rest[0] == ']' || rest[0] == '}') brackets = std::max(brackets - 1, 0);
    at += std::max({comment_size(rest), nested_literal_size(rest, depth + 1), std::size_t{1}});
  }
  return at;
}

/// `dollars` is how many braces open an interpolation, or 0.
std::size_t raw_string_size(std::string_view text, std::size_t dollars, int depth) {
  const std::size_t quotes = run_of('"', text);
  for (std::size_t at = quotes; (at = text.find_first_of("\"{", at)) != std::string_view::npos;) {
    const char letter = text[at];
    const std::size_t run = run_of(letter, text.substr(at));
    at += run;
    if (letter == '"' && run >= quotes) return at;
    if (letter == '{' && dollars > 0 && run >= dollars) at += interpolation_size(text.substr(at), depth);
  }
  return text.size();
}

std::size_t quoted_size(std::string_view text, bool is_verbatim, bool is_interpolated, int depth) {
  for (std::size_t at = 1; at < text.size();) {
    const char letter = text[at++];
    const char following = at < text.size() ? text[at] : '\n';
    const bool may_double = (letter == '"' && is_verbatim) || (letter == '{' && is_interpolated);
    if ((may_double && following == letter) || (letter == '\\' && !is_verbatim && following != '\n')) {
      ++at;
    } else if (letter == text[0]) {
      return at;
    } else if (letter == '\n' && !is_verbatim) {
      return at - 1;
    } else if (letter == '{' && is_interpolated) {
      at += interpolation_size(text.substr(at), depth);
    }
  }
  return text.size();
}

std::size_t nested_literal_size(std::string_view text, int depth) {
  constexpr int deepest = 32;
  constexpr std::size_t longest_prefix = 16;
  if (text.starts_with('\'')) return quoted_size(text, false, false, depth);
  std::size_t dollars = 0;
  std::size_t prefix = 0;
  for (; prefix < std::min(text.size(), longest_prefix) && (text[prefix] == '$' || text[prefix] == '@'); ++prefix) {
    if (text[prefix] == '$') ++dollars;
  }
  text.remove_prefix(prefix);
  if (!text.starts_with('"')) return 0;
  const bool is_verbatim = prefix > dollars;
  if (depth > deepest) dollars = 0;
  if (!is_verbatim && text.starts_with(R"(""")")) return prefix + raw_string_size(text, dollars, depth);
  return prefix + quoted_size(text, is_verbatim, dollars > 0, depth);
}

}  // namespace

std::size_t comment_size(std::string_view text) {
  if (text.starts_with("//")) return std::min(text.find('\n'), text.size());
  if (!text.starts_with("/*")) return 0;
  const std::size_t end = text.find("*/", 2);
  return end == std::string_view::npos ? text.size() : end + 2;
}

std::size_t literal_size(std::string_view text) { return nested_literal_size(text, 0); }

}  // namespace heaplight::runners::dotnet::source
