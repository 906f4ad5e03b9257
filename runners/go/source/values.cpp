#include "runners/go/source/values.h"

#include <algorithm>
#include <ranges>

#include "runners/go/source/test_names.h"

namespace heaplight::runners::go {
namespace {

constexpr int deepest_expression = 16;
constexpr std::size_t longest_text = 4096;

TokenRange rest_of_statement(const Tokens& tokens, std::size_t begin) {
  // Each declaration is read to its end, so one that lacks its semicolon must not run on through the others.
  const auto ends = [](const Token& token) {
    return token.is(";") || token.closes() || token.is("var") || token.is("const") || token.is("type");
  };
  std::size_t end = begin;
  while (end < tokens.size() && !ends(tokens[end])) end = tokens[end].next;
  return {begin, end};
}

/// Where the names stand that the declaration at `keyword` declares, alone or in a group.
std::vector<std::size_t> names_declared_at(const Tokens& tokens, std::size_t keyword) {
  if (!tokens[keyword + 1].is("(")) return {keyword + 1};
  std::vector<std::size_t> names;
  for (const TokenRange part : tokens.split(tokens.inside(keyword + 1), ";")) names.push_back(part.begin);
  return names;
}

std::optional<std::string> text_of(const Token& token) {
  if (token.is_string()) return value_of_literal(token.text);
  if (token.is("true") || token.is("false") || token.is("0")) return std::string(token.text);
  if (token.text.starts_with('0') || token.text.starts_with('_')) return std::nullopt;
  if (token.text.find_first_not_of("0123456789_") != std::string_view::npos) return std::nullopt;
  std::string digits(token.text);
  std::erase(digits, '_');
  return digits;
}

/// Of a value that is made of several, the entry that stands last in the file changes most often.
void append(Value& whole, const Value& part) {
  if (!whole.text || !part.text || whole.text->size() > longest_text) {
    whole.text.reset();
    return;
  }
  *whole.text += *part.text;
  if (part.entry && (!whole.entry || part.entry->begin > whole.entry->begin)) whole.entry = part.entry;
}

}  // namespace

Variables::Variables(const Tokens& tokens) : tokens_(tokens) {
  for (std::size_t at = 0; at < tokens.size(); ++at) {
    if (!tokens[at].is("type")) continue;
    for (const std::size_t name : names_declared_at(tokens, at)) {
      types_.emplace(tokens[name].text, rest_of_statement(tokens, name + (tokens[name + 1].is("=") ? 2 : 1)));
    }
  }
  for (std::size_t at = 0; at < tokens.size(); at = tokens[at].next) {
    if (!tokens[at].is("var") && !tokens[at].is("const")) continue;
    for (const std::size_t name : names_declared_at(tokens, at)) {
      if (const auto initializer = initializer_of(name)) declare(tokens[name].text, value_of(*initializer));
    }
  }
}

void Variables::forget(std::string_view name) {
  for (auto& [declared, value] : variables_ | std::views::reverse) {
    if (declared != name) continue;
    value = {};
    return;
  }
}

std::optional<TokenRange> Variables::initializer_of(std::size_t name) const {
  const TokenRange rest = rest_of_statement(tokens_, name + 1);
  for (std::size_t at = rest.begin; at < rest.end && !tokens_[at].is(","); at = tokens_[at].next) {
    if (tokens_[at].is("=") || tokens_[at].is(":=")) return TokenRange{at + 1, rest.end};
  }
  return std::nullopt;
}

Value Variables::evaluate(TokenRange expression, TokenRange implied_type, int depth) const {
  if (tokens_[expression.begin].is("&")) ++expression.begin;
  if (expression.begin >= expression.end || depth > deepest_expression) return {};
  const std::vector<TokenRange> terms = tokens_.split(expression, "+");
  Value value = terms.size() > 1 ? joined(terms, depth + 1) : operand(expression, implied_type, depth + 1);
  if (value.expression.size() == 0) value.expression = expression;
  return value;
}

Value Variables::operand(TokenRange expression, TokenRange implied_type, int depth) const {
  std::size_t last = expression.begin;
  while (tokens_[last].next < expression.end) last = tokens_[last].next;
  const Token& token = tokens_[last];
  const TokenRange before{expression.begin, last};

  if (token.is("{")) return {.brace = last, .type = before.size() > 0 ? before : implied_type};
  if (before.size() == 0) return named(token);
  if (token.is("[")) return element_of(evaluate(before, {}, depth), evaluate(tokens_.inside(last), {}, depth), depth);
  if (tokens_[last - 1].is(".")) return field_of(evaluate({before.begin, last - 1}, {}, depth), token.text, depth);
  if (!token.is("(") || before.size() != 3) return {};

  const Token& function = tokens_[last - 1];
  if (function.is("Sprintf")) return formatted(tokens_.split(tokens_.inside(last), ","), depth);
  if (function.is("Sprint") || function.is("Itoa")) return joined({tokens_.inside(last)}, depth);
  // A suite gives its test as `s.T()`.
  return function.is("T") ? named(tokens_[before.begin]) : Value();
}

Value Variables::joined(const std::vector<TokenRange>& terms, int depth) const {
  // Numbers would be added, and only a literal shows that these are strings.
  const auto is_string = [&](TokenRange term) { return tokens_[term.begin].is_string(); };
  if (terms.size() > 1 && std::ranges::none_of(terms, is_string)) return {};
  Value whole{.text = ""};
  for (const TokenRange term : terms) append(whole, evaluate(term, {}, depth));
  return whole;
}

Value Variables::formatted(const std::vector<TokenRange>& arguments, int depth) const {
  const std::optional<std::string> format = arguments.empty() ? std::nullopt : evaluate(arguments[0], {}, depth).text;
  if (!format) return {};
  Value whole{.text = ""};
  std::size_t used = 1;
  for (std::size_t at = 0; at < format->size(); ++at) {
    const bool is_verb = (*format)[at] == '%';
    if (is_verb) ++at;
    if (!is_verb || (*format)[at] == '%') {
      append(whole, {.text = format->substr(at, 1)});
    } else if (format->find_first_of("sdtv", at) == at && used < arguments.size()) {
      append(whole, evaluate(arguments[used++], {}, depth));
    } else {
      return {};
    }
  }
  return whole;
}

Value Variables::named(const Token& word) const {
  if (std::optional<std::string> text = text_of(word)) return {.text = std::move(text)};
  for (const auto& [name, value] : variables_ | std::views::reverse) {
    if (name == word.text) return value;
  }
  return {};
}

Value Variables::field_of(const Value& owner, std::string_view name, int depth) const {
  if (!owner.brace) return {};
  const std::vector<TokenRange> elements = tokens_.split(tokens_.inside(*owner.brace), ",");
  const auto is_keyed = [&](TokenRange element) { return tokens_[element.begin + 1].is(":"); };
  std::optional<TokenRange> expression;
  if (elements.empty() || is_keyed(elements.front())) {
    for (const TokenRange element : elements) {
      if (tokens_[element.begin].is(name)) expression = {element.begin + 2, element.end};
    }
  } else {
    const std::vector<std::string_view> names = field_names(owner.type);
    const auto position = static_cast<std::size_t>(std::ranges::find(names, name) - names.begin());
    if (position < std::min(names.size(), elements.size())) expression = elements[position];
  }
  Value field = expression ? evaluate(*expression, {}, depth) : Value();
  field.entry = owner.entry;
  return field;
}

Value Variables::element_of(const Value& table, const Value& key, int depth) const {
  // The key of a loop over this very table knows its entry, so the others need not be read again for each.
  if (!table.brace || !key.entry || key.entry->begin < *table.brace || key.entry->end >= tokens_[*table.brace].next) {
    return {};
  }
  const std::vector<TokenRange> sides = tokens_.split(*key.entry, ":");
  if (sides.empty()) return {};
  const TokenRange type = underlying(table.type);
  const std::size_t bracket = type.begin + (tokens_[type.begin].is("map") ? 1 : 0);
  Value element = evaluate(sides.back(), {std::min(tokens_[bracket].next, type.end), type.end}, depth);
  element.entry = key.entry;
  return element;
}

std::optional<std::vector<Entry>> Variables::entries_of(const Value& table) const {
  const Token& first = tokens_[underlying(table.type).begin];
  if (!table.brace || table.type.size() == 0 || !(first.is("[") || first.is("map"))) return std::nullopt;
  std::vector<Entry> entries;
  for (const TokenRange entry : tokens_.split(tokens_.inside(*table.brace), ",")) {
    const std::vector<TokenRange> sides = tokens_.split(entry, ":");
    Value key = sides.size() == 2 ? value_of(sides[0]) : Value{.text = std::to_string(entries.size())};
    key.entry = entry;
    entries.push_back({key, element_of(table, key, 0)});
  }
  return entries;
}

TokenRange Variables::underlying(TokenRange type) const {
  for (int step = 0; step < deepest_expression; ++step) {
    if (type.size() > 1 && tokens_[type.begin].is("*")) ++type.begin;
    // A name may have type arguments.
    if (type.size() != 1 && tokens_[type.begin + 1].next != type.end) break;
    const auto [first, last] = types_.equal_range(tokens_[type.begin].text);
    if (first == last) break;
    // Functions often give one name to types of their own.
    TokenRange nearest = first->second;
    for (auto declared = first; declared != last && declared->second.begin < type.begin; ++declared) {
      nearest = declared->second;
    }
    const bool is_generic = type.size() > 1;
    type = {is_generic ? std::min(tokens_[nearest.begin].next, nearest.end) : nearest.begin, nearest.end};
  }
  return type;
}

std::vector<std::string_view> Variables::field_names(TokenRange type) const {
  const std::size_t keyword = underlying(type).begin;
  std::vector<std::string_view> names;
  if (!tokens_[keyword].is("struct") || !tokens_[keyword + 1].is("{")) return names;
  for (const TokenRange line : tokens_.split(tokens_.inside(keyword + 1), ";")) {
    for (const TokenRange field : tokens_.split(line, ",")) names.push_back(tokens_[field.begin].text);
  }
  return names;
}

}  // namespace heaplight::runners::go
