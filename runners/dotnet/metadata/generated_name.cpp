#include "runners/dotnet/metadata/generated_name.h"

#include <algorithm>
#include <charconv>

namespace heaplight::runners::dotnet::metadata {
namespace {

std::optional<std::uint32_t> leading_number(std::string_view text) {
  std::uint32_t number = 0;
  if (std::from_chars(text.data(), text.data() + text.size(), number).ec != std::errc()) return std::nullopt;
  return number;
}

/// From "METHOD_FUNCTION" or "FUNCTION".
void read_ordinals(std::string_view text, GeneratedName& name) {
  const std::size_t gap = text.find('_');
  if (gap != std::string_view::npos) name.method_ordinal = leading_number(text);
  name.ordinal = leading_number(text.substr(gap + 1)).value_or(0);
}

}  // namespace

bool GeneratedName::is_for(std::string_view method) const {
  // In the name of a type, a dot would end a namespace.
  return std::ranges::equal(origin, method,
                            [](char own, char its) { return own == its || (own == '-' && its == '.'); });
}

std::optional<GeneratedName> generated_name(std::string_view name) {
  using enum GeneratedName::Kind;
  const std::size_t origin_end = name.rfind('>');
  if (!name.starts_with('<') || origin_end == std::string_view::npos) return std::nullopt;
  GeneratedName parsed{.origin = name.substr(1, origin_end - 1)};
  std::string_view rest = name.substr(origin_end + 1);
  rest = rest.substr(0, rest.find('`'));
  const std::size_t gap = rest.find("__");
  const std::string_view letter = rest.substr(0, gap);
  const std::string_view suffix = gap == std::string_view::npos ? std::string_view() : rest.substr(gap + 2);
  constexpr std::string_view display_class = "DisplayClass";

  if (letter == "b") {
    parsed.kind = lambda;
    read_ordinals(suffix, parsed);
  } else if (letter == "g") {
    parsed.kind = local_function;
    parsed.label = suffix.substr(0, suffix.find('|'));
    read_ordinals(suffix.substr(suffix.find('|') + 1), parsed);
  } else if (letter == "c" && suffix.starts_with(display_class)) {
    parsed.kind = closure;
    read_ordinals(suffix.substr(display_class.size()), parsed);
  } else if (letter == "c") {
    parsed.kind = lambda_holder;
  } else if (letter == "d") {
    parsed.kind = state_machine;
  } else if (letter == "f" && suffix.starts_with("AnonymousType")) {
    parsed.kind = anonymous_type;
  } else if (letter.starts_with('F') && !suffix.empty()) {
    parsed.kind = file_type;
    parsed.label = suffix;
  } else if (letter == "n") {
    parsed.label = "base call";
  } else {
    parsed.label = suffix.substr(0, suffix.find_last_not_of("0123456789_") + 1);
    if (parsed.label.empty()) parsed.label = parsed.origin.empty() ? "generated" : parsed.origin;
  }
  return parsed;
}

}  // namespace heaplight::runners::dotnet::metadata
