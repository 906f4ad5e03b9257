#include "runners/dotnet/metadata/spelling.h"

#include <algorithm>
#include <array>
#include <utility>

namespace heaplight::runners::dotnet::metadata {
namespace {

using Spelling = std::pair<std::string_view, std::string_view>;

constexpr auto keywords = std::to_array<Spelling>({
    {"Boolean", "bool"},
    {"Byte", "byte"},
    {"Char", "char"},
    {"Decimal", "decimal"},
    {"Double", "double"},
    {"Int16", "short"},
    {"Int32", "int"},
    {"Int64", "long"},
    {"IntPtr", "nint"},
    {"Object", "object"},
    {"SByte", "sbyte"},
    {"Single", "float"},
    {"String", "string"},
    {"UInt16", "ushort"},
    {"UInt32", "uint"},
    {"UInt64", "ulong"},
    {"UIntPtr", "nuint"},
    {"Void", "void"},
});

constexpr auto operators = std::to_array<Spelling>({
    {"Addition", "+"},         {"BitwiseAnd", "&"},
    {"BitwiseOr", "|"},        {"Decrement", "--"},
    {"Division", "/"},         {"Equality", "=="},
    {"ExclusiveOr", "^"},      {"False", " false"},
    {"GreaterThan", ">"},      {"GreaterThanOrEqual", ">="},
    {"Increment", "++"},       {"Inequality", "!="},
    {"LeftShift", "<<"},       {"LessThan", "<"},
    {"LessThanOrEqual", "<="}, {"LogicalNot", "!"},
    {"Modulus", "%"},          {"Multiplication", "*"},
    {"Multiply", "*"},         {"OnesComplement", "~"},
    {"RightShift", ">>"},      {"Subtraction", "-"},
    {"True", " true"},         {"UnaryNegation", "-"},
    {"UnaryPlus", "+"},        {"UnsignedRightShift", ">>>"},
});

std::optional<std::string_view> look_up(std::span<const Spelling> spellings, std::string_view name) {
  const auto found = std::ranges::find(spellings, name, &Spelling::first);
  return found == spellings.end() ? std::nullopt : std::optional(found->second);
}

bool drop_prefix(std::string_view& text, std::string_view prefix) {
  const bool found = text.starts_with(prefix);
  if (found) text.remove_prefix(prefix.size());
  return found;
}

/// The eighth argument of a tuple is a tuple of the rest.
std::optional<std::string> tuple_name(std::span<const std::string> elements) {
  constexpr std::size_t direct = 7;
  if (elements.size() <= direct) return '(' + listed(elements) + ')';
  std::string_view rest = elements.back();
  if (!drop_prefix(rest, "(") && !drop_prefix(rest, "System.ValueTuple<")) return std::nullopt;
  return ('(' + listed(elements.first(direct)) + ", ").append(rest.substr(0, rest.size() - 1)) + ')';
}

}  // namespace

std::string listed(std::span<const std::string> items) {
  std::string text;
  for (const std::string& item : items) text.append(&item == items.data() ? "" : ", ").append(item);
  return text;
}

std::string in_angles(std::span<const std::string> arguments) {
  return arguments.empty() ? "" : '<' + listed(arguments) + '>';
}

std::string_view keyword_or(std::string_view type) {
  std::string_view name = type;
  return drop_prefix(name, "System.") ? look_up(keywords, name).value_or(type) : type;
}

std::optional<std::string> shorthand(std::string_view type, std::span<const std::string> arguments) {
  if (type == "Nullable`1" && arguments.size() == 1) return arguments.front() + '?';
  if (type.starts_with("ValueTuple`") && arguments.size() > 1) return tuple_name(arguments);
  return std::nullopt;
}

std::optional<std::string> operator_name(std::string_view method) {
  if (!drop_prefix(method, "op_")) return std::nullopt;
  std::string name = drop_prefix(method, "Checked") ? "operator checked" : "operator";
  if (method == "Implicit") return "implicit " + name;
  if (method == "Explicit") return "explicit " + name;
  constexpr std::string_view assignment = "Assignment";
  const bool assigns = method.ends_with(assignment);
  if (assigns) method.remove_suffix(assignment.size());
  const std::optional<std::string_view> symbol = look_up(operators, method);
  if (!symbol) return std::nullopt;
  return name.append(*symbol).append(assigns && symbol != "++" && symbol != "--" ? "=" : "");
}

std::string interface_name(std::string_view qualifier) {
  qualifier.remove_prefix(qualifier.substr(0, qualifier.find('<')).find_last_of(".:") + 1);
  std::string name;
  while (!qualifier.empty()) {
    const std::size_t size = std::max<std::size_t>(qualifier.find_first_of("<>()[],?"), 1);
    const std::string_view piece = qualifier.substr(0, size);
    qualifier.remove_prefix(piece.size());
    name += keyword_or(piece);
    if (piece == "," && !qualifier.starts_with(',') && !qualifier.starts_with(']')) name += ' ';
  }
  return name;
}

}  // namespace heaplight::runners::dotnet::metadata
