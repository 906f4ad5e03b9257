#include "daemon/profile/short_name.h"

#include <algorithm>
#include <cctype>
#include <cstddef>
#include <optional>

namespace heaplight::profile {
namespace {

bool is_word_character(char letter) {
  const auto byte = static_cast<unsigned char>(letter);
  return std::isalnum(byte) != 0 || byte == '_' || byte >= 0x80;
}

/// The length of the identifier that `text` starts with. An operator's name includes its brackets.
std::size_t word_size(std::string_view text) {
  std::size_t size = 0;
  while (size < text.size() && is_word_character(text[size])) ++size;
  if (text.substr(0, size) != "operator") return size;
  const std::string_view rest = text.substr(size);
  // Clang writes a template `operator<` with no space: `operator<<int>`.
  if (rest.starts_with("<<") && rest.size() > 2 && is_word_character(rest[2])) return size + 1;
  for (const std::string_view symbol : {"<=>", "<<=", ">>=", "->*", "<<", ">>", "<=", ">=", "->", "()", "<", ">"}) {
    if (rest.starts_with(symbol)) return size + symbol.size();
  }
  return size;
}

/// The length of the `<…>` or `(…)` that `text` starts with; nothing if it never closes.
std::optional<std::size_t> bracketed_size(std::string_view text) {
  int angles = 0;
  int parentheses = 0;
  for (std::size_t at = 0; at < text.size();) {
    if (const std::size_t word = word_size(text.substr(at))) {
      at += word;
      continue;
    }
    const char letter = text[at++];
    if (letter == '(') ++parentheses;
    if (letter == ')') --parentheses;
    // Within parentheses, these may be comparisons.
    if (letter == '<' && parentheses == 0) ++angles;
    if (letter == '>' && parentheses == 0) --angles;
    if (angles == 0 && parentheses == 0) return at;
  }
  return std::nullopt;
}

/// The length of what `text` starts with, if it only adds noise.
std::size_t noise_size(std::string_view text) {
  for (const std::string_view scope : {"(anonymous namespace)::", "{anonymous}::", "__cxx11::", "__1::", "__ndk1::"}) {
    if (text.starts_with(scope)) return scope.size();
  }
  constexpr std::size_t longest_tag = 100;
  const std::size_t tag_end =
      text.starts_with("[abi:") ? text.substr(0, longest_tag).find(']') : std::string_view::npos;
  return tag_end != std::string_view::npos ? tag_end + 1 : 0;
}

/// Whether the parentheses before `rest` were the parameters of a lambda, or of a function that encloses a name.
bool follows_parameters(std::string_view& rest) {
  if (rest.starts_with(" const::")) rest.remove_prefix(std::string_view(" const").size());
  return rest.starts_with("::") || rest.starts_with('#');
}

/// The length of what `text` starts with, if that is a template argument which nobody writes out.
std::size_t default_argument_size(std::string_view text) {
  for (const std::string_view start : {", std::allocator<", ", std::char_traits<", ", std::default_delete<",
                                       ", std::less<", ", std::hash<", ", std::equal_to<"}) {
    if (!text.starts_with(start)) continue;
    const std::optional<std::size_t> size = bracketed_size(text.substr(start.size() - 1));
    return size ? start.size() - 1 + *size : 0;
  }
  return 0;
}

/// The length of the folders of the import path that `text` starts with, as in Go's `list.Of[example.com/shop.Cart]`.
std::size_t import_folder_size(std::string_view text) {
  return text.substr(0, text.find_first_of("[](){}*,; \"")).rfind('/') + 1;
}

/// `name` without the pieces whose length `skipped_size` gives.
std::string without(std::string_view name, std::size_t (*skipped_size)(std::string_view)) {
  std::string kept;
  while (!name.empty()) {
    const std::size_t skipped = skipped_size(name);
    const std::size_t size = skipped > 0 ? skipped : std::max<std::size_t>(word_size(name), 1);
    if (skipped == 0 && !name.starts_with(" >")) kept += name.substr(0, size);
    name.remove_prefix(size);
  }
  return kept;
}

/// Go starts a name with its package's whole import path, of which people say the last part.
std::string without_import_path(std::string_view name) {
  const std::string_view start = name.substr(0, name.find_first_of("([< :"));
  const std::size_t slash = start.rfind('/');
  const std::size_t dot = start.find('.', slash);
  if (dot == std::string_view::npos || !is_word_character(name[0])) return std::string(name);
  std::string_view package = start.substr(slash + 1, dot - slash - 1);
  if (package.size() > 1 && package[0] == 'v' && package.find_first_not_of("0123456789", 1) == std::string_view::npos) {
    package = start.substr(0, slash);
    package.remove_prefix(package.rfind('/') + 1);
  }
  // The linker escapes a dot in the last part, as in "yaml%2ev3".
  return std::string(package.substr(0, package.find("%2e"))).append(name.substr(dot));
}

/// Go writes type arguments as "[...]", or as the shapes that the code was compiled for.
std::string without_go_arguments(std::string_view name) {
  std::string kept;
  int depth = 0;
  for (; !name.empty(); name.remove_prefix(1)) {
    if (depth > 0) {
      depth += static_cast<int>(name[0] == '[') - static_cast<int>(name[0] == ']');
    } else if (name.starts_with("[...]") || name.starts_with("[go.shape.")) {
      kept += "[…]";
      depth = 1;
    } else {
      kept += name[0];
    }
  }
  return kept;
}

}  // namespace

std::string short_type_name(std::string_view name) {
  // Looking for the end of each argument is quadratic in a name whose brackets never close.
  constexpr std::size_t longest_parsed = 16 << 10;
  if (name.size() > longest_parsed) return std::string(name);
  std::string label = without(without(name, noise_size), default_argument_size);
  if (name.find('<') == std::string_view::npos) label = without(label, import_folder_size);
  constexpr std::string_view spelled_out = "std::basic_string<char>";
  for (std::size_t at = 0; (at = label.find(spelled_out, at)) != std::string::npos;) {
    label.replace(at, spelled_out.size(), "std::string");
  }
  return label.empty() ? std::string(name) : label;
}

std::string short_name(std::string_view name) {
  std::string label;
  const std::string local_name = without_go_arguments(without_import_path(name));
  for (std::string_view rest = local_name; !rest.empty();) {
    if (const std::size_t noise = noise_size(rest)) {
      rest.remove_prefix(noise);
    } else if (const std::size_t word = word_size(rest)) {
      label += rest.substr(0, word);
      rest.remove_prefix(word);
    } else if (rest[0] == '<' || rest[0] == '(') {
      const std::optional<std::size_t> size = bracketed_size(rest);
      if (!size) return std::string(name);
      const std::string_view group = rest.substr(0, *size);
      rest.remove_prefix(*size);
      const bool begins_name = label.empty() || label.back() == ':' || label.back() == '.';
      if (begins_name) {
        label += group.starts_with("<lambda(") || group.starts_with("(lambda at ") ? "{lambda}" : group;
      } else if (group[0] == '<') {
        label += "<…>";
      } else if (!follows_parameters(rest)) {
        label += group;
      }
    } else {
      label += rest[0];
      rest.remove_prefix(1);
    }
  }
  return label.empty() ? std::string(name) : label;
}

}  // namespace heaplight::profile
