#include "runners/native/symbols/function_name.h"

#include <cxxabi.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <charconv>
#include <cstdlib>
#include <memory>

namespace heaplight::runners::native {
namespace {

constexpr std::string_view anonymous_namespace = "(anonymous namespace)";

bool is_word_letter(char letter) { return std::isalnum(static_cast<unsigned char>(letter)) != 0 || letter == '_'; }

/// The length of the operator's name at `position`, whose brackets and spaces mean nothing; or 0.
std::size_t operator_length(std::string_view text, std::size_t position) {
  constexpr std::string_view keyword = "operator";
  if (!text.substr(position).starts_with(keyword) || (position > 0 && is_word_letter(text[position - 1]))) return 0;
  const std::string_view rest = text.substr(position + keyword.size());
  if (rest.empty() || is_word_letter(rest.front())) return 0;
  constexpr std::array<std::string_view, 15> signs{"()", "<=>", "<<=", ">>=", "->*", "<< ", "<<",   ">>",
                                                   "<=", ">=",  "->",  "< ",  "<",   ">",   "\"\" "};
  for (const std::string_view sign : signs) {
    if (rest.starts_with(sign)) return keyword.size() + sign.size();
  }
  return keyword.size();
}

/// The position after the bracket that closes the one at `open`.
std::size_t skip_brackets(std::string_view text, std::size_t open) {
  // Within parentheses, `<` and `>` may be comparisons, and need no matching anyway.
  int angles = 0;
  int others = 0;
  for (std::size_t position = open; position < text.size(); ++position) {
    if (const std::size_t length = operator_length(text, position)) {
      position += length - 1;
      continue;
    }
    const char letter = text[position];
    if (letter == '(' || letter == '{' || letter == '[') ++others;
    if (letter == ')' || letter == '}' || letter == ']') --others;
    if (others == 0 && letter == '<') ++angles;
    if (others == 0 && letter == '>' && text[position - 1] != '-') --angles;
    if (others == 0 && angles == 0) return position + 1;
  }
  return text.size();
}

std::size_t skip_qualifiers(std::string_view text, std::size_t position) {
  for (const std::string_view qualifier : {" const", " volatile", " &&", " &"}) {
    if (text.substr(position).starts_with(qualifier)) position += qualifier.size();
  }
  return position;
}

/// Drops the return type, and the parameters of the function and of those that it is nested in.
std::string without_signature(std::string_view text) {
  std::string name;
  bool in_operator = false;
  for (std::size_t position = 0; position < text.size();) {
    const std::string_view rest = text.substr(position);
    std::size_t length = 1;
    if (rest.starts_with(anonymous_namespace)) {
      length = anonymous_namespace.size();
    } else if (const std::size_t operator_size = operator_length(text, position)) {
      length = operator_size;
      in_operator = true;
    } else if (rest.starts_with("{lambda(")) {
      name += "{lambda";
      position = skip_brackets(text, position + rest.find('('));
      continue;
    } else if (unsigned number = 0; rest.starts_with("$_") && (name.empty() || name.ends_with("::"))) {
      // Clang's name for a lambda in a function that is not inline.
      position = std::from_chars(rest.data() + 2, rest.data() + rest.size(), number).ptr - text.data();
      name += "{lambda#" + std::to_string(number + 1) + "}";
      continue;
    } else if (rest.starts_with("[abi:")) {
      position = skip_brackets(text, position);
      continue;
    } else if (rest.front() == '<') {
      length = skip_brackets(text, position) - position;
    } else if (rest.starts_with("(*") || rest.starts_with("(&")) {
      // The name of a function that returns a function pointer is inside its return type.
      name.clear();
      position += 2;
      continue;
    } else if (rest.front() == '(') {
      position = skip_qualifiers(text, skip_brackets(text, position));
      in_operator = false;
      if (name.empty() || text.substr(position).starts_with("::")) continue;
      break;
    } else if (rest.front() == ' ' && !in_operator) {
      name.clear();
      ++position;
      continue;
    }
    name += rest.substr(0, length);
    position += length;
  }
  return name.empty() ? std::string(text) : name;
}

}  // namespace

FunctionName name_of_symbol(std::string_view symbol) {
  const bool is_mangled = symbol.starts_with("_Z");
  std::string original(symbol);
  for (const std::string_view suffix : {".cold", ".part.", ".isra.", ".constprop.", ".lto_priv.", ".llvm.", ".__uniq.",
                                        ".localalias", ".specialized."}) {
    original.resize(std::min(original.size(), original.find(suffix, 1)));
  }
  const std::unique_ptr<char, decltype(&std::free)> text(
      is_mangled ? abi::__cxa_demangle(original.c_str(), nullptr, nullptr, nullptr) : nullptr, &std::free);
  if (!text) return {original, original};
  return {without_signature(text.get()), text.get()};
}

}  // namespace heaplight::runners::native
