#include "daemon/profile/managed_names.h"

#include <algorithm>
#include <cctype>
#include <cstddef>

namespace heaplight::profile {
namespace {

bool is_in_identifier(char letter) {
  const auto byte = static_cast<unsigned char>(letter);
  return std::isalnum(byte) != 0 || byte == '_' || byte >= 0x80;
}

/// Whether `text` starts with what a runner writes after a member's name, to tell a part of that member.
bool starts_with_part(std::string_view text) {
  const auto starts_with = [&](std::string_view part) {
    return text.starts_with(part) && (text.size() == part.size() || !is_in_identifier(text[part.size()]));
  };
  constexpr std::string_view parts[] = {".get",     ".set",      ".init",      ".add",           ".remove",
                                        ".{lambda", ".{closure", ".{iterator", ".{state machine"};
  return std::ranges::any_of(parts, starts_with);
}

/// As in `Total.get` and `Map<T>.{lambda}`.
bool starts_with_member(std::string_view text) {
  // Names that never close a bracket would take quadratic time.
  constexpr std::size_t longest_member = 500;
  int depth = 0;
  for (std::size_t at = 0; at < std::min(text.size(), longest_member); ++at) {
    const char letter = text[at];
    if (letter == '<' || letter == '[') {
      ++depth;
    } else if (depth > 0 && (letter == '>' || letter == ']')) {
      --depth;
    } else if (depth == 0 && !is_in_identifier(letter)) {
      return starts_with_part(text.substr(at));
    }
  }
  return false;
}

/// The dot before the method's own name, which may start with another (`.ctor`) or be an operator with a bracket.
std::size_t last_dot_outside_brackets(std::string_view method) {
  std::size_t found = std::string_view::npos;
  int depth = 0;
  for (std::size_t at = 1; at < method.size(); ++at) {
    const char letter = method[at];
    if (letter == '<' || letter == '(') ++depth;
    if (letter == '>' || letter == ')') --depth;
    if (letter == '.' && depth == 0 && starts_with_part(method.substr(at))) break;
    if (letter == '.' && depth == 0 && method[at - 1] != '.') found = at;
    // A conversion is named for a type: `Money.implicit operator Shop.Price`.
    if (letter == ' ' && depth == 0) break;
  }
  return found;
}

/// By convention, as in `IList`.
bool starts_with_interface(std::string_view text) {
  return text.size() > 2 && text[0] == 'I' && std::isupper(static_cast<unsigned char>(text[1])) != 0 &&
         std::islower(static_cast<unsigned char>(text[2])) != 0;
}

}  // namespace

bool is_assembly(std::string_view module) { return module.ends_with(".dll"); }

bool is_box(const Type& type) { return type.kind == messages::TypeKind::value && is_assembly(type.module); }

std::string without_namespaces(std::string_view type) {
  std::string label;
  std::size_t word_start = 0;
  for (std::size_t at = 0; at < type.size(); ++at) {
    const bool joins_words =
        type[at] == '.' && word_start < label.size() && at + 1 < type.size() && is_in_identifier(type[at + 1]);
    // What follows a type, such as one with arguments, is nested in it.
    const bool is_nested = word_start > 0 && label[word_start - 1] == '.';
    if (joins_words && !is_nested && !starts_with_part(type.substr(at)) && !starts_with_member(type.substr(at + 1))) {
      label.resize(word_start);
      continue;
    }
    label += type[at];
    if (!is_in_identifier(type[at])) word_start = label.size();
  }
  return label;
}

std::string short_method_name(std::string_view method) {
  const std::size_t dot = last_dot_outside_brackets(method);
  if (dot == std::string_view::npos) return std::string(method);
  const std::string_view owner = method.substr(0, dot);
  const std::string own = '.' + without_namespaces(method.substr(dot + 1));
  // An explicit implementation has its interface after its type: `Cart.IDisposable.Dispose`.
  const std::size_t outer = last_dot_outside_brackets(owner);
  if (outer == std::string_view::npos || !starts_with_interface(owner.substr(outer + 1)))
    return without_namespaces(owner) + own;
  return without_namespaces(owner.substr(0, outer)) + '.' + without_namespaces(owner.substr(outer + 1)) + own;
}

}  // namespace heaplight::profile
