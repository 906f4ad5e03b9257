#include "runners/go/source/functions.h"

#include <algorithm>
#include <optional>
#include <ranges>

namespace heaplight::runners::go {
namespace {

std::string joined(const Tokens& tokens, TokenRange range) {
  std::string text;
  for (std::size_t index = range.begin; index < range.end; ++index) text += tokens[index].text;
  return text;
}

/// Whether it is "name Type", and not a type alone such as "testing.T", "List[int]" or "chan int".
bool has_name_and_type(const Tokens& tokens, TokenRange part) {
  const Token& first = tokens[part.begin];
  const Token& second = tokens[part.begin + 1];
  if (part.size() < 2 || !first.is_word()) return false;
  if (first.is("chan") || first.is("func") || first.is("map") || first.is("struct") || first.is("interface"))
    return false;
  if (second.is(".")) return tokens[part.begin + 2].is(".");
  return !second.is("[") || second.next < part.end;
}

std::vector<Parameter> parameters_at(const Tokens& tokens, std::size_t opening) {
  const std::vector<TokenRange> parts = tokens.split(tokens.inside(opening), ",");
  const bool are_named = std::ranges::any_of(parts, [&](TokenRange part) { return has_name_and_type(tokens, part); });
  std::vector<Parameter> parameters;
  // In "a, b int", a name has the type of the next.
  std::string type;
  for (const TokenRange part : parts | std::views::reverse) {
    if (!are_named || part.size() > 1) type = joined(tokens, {part.begin + (are_named ? 1 : 0), part.end});
    parameters.push_back({std::string(are_named ? tokens[part.begin].text : ""), type});
  }
  std::ranges::reverse(parameters);
  return parameters;
}

std::string receiver_at(const Tokens& tokens, std::size_t opening) {
  const std::vector<Parameter> parameters = parameters_at(tokens, opening);
  if (parameters.empty()) return {};
  const std::string& type = parameters.front().type;
  const std::size_t start = std::min(type.find_first_not_of("(*"), type.size());
  return type.substr(start, type.find_first_of("[)", start) - start);
}

/// `at` is the token after "func".
std::optional<Function> function_at(const Tokens& tokens, std::size_t at) {
  Function function{.line = tokens[at - 1].line};
  if (tokens[at].is("(")) {
    function.receiver = receiver_at(tokens, at);
    at = tokens[at].next;
  }
  if (!tokens[at].is_word()) return std::nullopt;
  function.name = tokens[at++].text;
  if (tokens[at].is("[")) at = tokens[at].next;
  if (!tokens[at].is("(")) return std::nullopt;
  function.parameters = parameters_at(tokens, at);

  for (; at < tokens.size() && !tokens[at].is(";"); at = tokens[at].next) {
    if (!tokens[at].is("{") || tokens[at - 1].is("struct") || tokens[at - 1].is("interface")) continue;
    function.body = tokens.inside(at);
    function.body_offset = tokens[at].offset + 1;
    function.end_line = tokens[function.body.end].line;
    return function;
  }
  return std::nullopt;
}

}  // namespace

FileOutline outline_of(std::string_view text) { return outline_of(Tokens(text)); }

FileOutline outline_of(const Tokens& tokens) {
  FileOutline outline;
  for (const TokenRange declaration : tokens.split({0, tokens.size()}, ";")) {
    const Token& keyword = tokens[declaration.begin];
    const Token& name = tokens[declaration.begin + 1];
    if (keyword.is("package") && name.is_word() && outline.package.empty()) {
      outline.package = name.text;
      outline.package_end_offset = name.offset + name.text.size();
    }
    if (!keyword.is("func")) continue;
    if (auto function = function_at(tokens, declaration.begin + 1)) outline.functions.push_back(std::move(*function));
  }
  return outline;
}

}  // namespace heaplight::runners::go
