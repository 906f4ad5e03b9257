#include "runners/native/catch2/test_spec.h"

#include "protocol/text.h"
#include "runners/text/words.h"

namespace heaplight::runners::native::catch2 {
namespace {

std::string normalized(std::string_view name) {
  constexpr std::string_view blanks = " \t\r\n";
  const std::size_t first = name.find_first_not_of(blanks);
  if (first == std::string_view::npos) return {};
  return ascii_lowercase(name.substr(first, name.find_last_not_of(blanks) + 1 - first));
}

}  // namespace

std::string spec_for(std::string_view name) {
  // Within quotes a name may start with `~` or `-`, but only a space hides this keyword.
  std::string spec = name.starts_with("exclude:") ? "\" " : "\"";
  for (const char letter : name) {
    // Tag aliases are expanded even there.
    if (contains("\\\",]", {&letter, 1})) spec += '\\';
    spec += letter;
  }
  return spec + '"';
}

bool spec_matches(std::string_view name, std::string_view other) {
  const std::string whole_pattern = normalized(name);
  const std::string text = normalized(other);
  std::string_view pattern = whole_pattern;
  const bool has_any_start = pattern.starts_with('*');
  if (has_any_start) pattern.remove_prefix(1);
  const bool has_any_end = pattern.ends_with('*');
  if (has_any_end) pattern.remove_suffix(1);

  if (has_any_start) return has_any_end ? contains(text, pattern) : text.ends_with(pattern);
  return has_any_end ? text.starts_with(pattern) : text == pattern;
}

std::string unescaped(std::string_view spec) {
  std::string name;
  for (std::size_t index = 0; index < spec.size(); ++index) {
    if (spec[index] == '\\' && index + 1 < spec.size()) ++index;
    name += spec[index];
  }
  return name;
}

}  // namespace heaplight::runners::native::catch2
