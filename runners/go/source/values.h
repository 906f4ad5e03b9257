// Works out, as far as the text tells, the expressions that name subtests: literals, and the entries of tables.
#pragma once

#include <cstddef>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "runners/go/source/lexer.h"

namespace heaplight::runners::go {

/// With nothing set, it is unknown.
struct Value {
  std::optional<std::string> text;   ///< Of a string, a number or a truth value, as `%v` prints it.
  std::optional<std::size_t> brace;  ///< Of a composite literal.
  TokenRange type;                   ///< Of a composite literal.
  TokenRange expression;
  std::optional<TokenRange> entry;  ///< The entry of a table that it comes from.
  std::optional<std::string> test;  ///< Of a `*testing.T` or its like, the name of its test.
};

/// One turn of a `range` loop.
struct Entry {
  Value key;
  Value value;
};

/// The variables in sight at one place of a file. At first they are the package's.
class Variables {
 public:
  explicit Variables(const Tokens& tokens);

  void declare(std::string_view name, Value value) { variables_.emplace_back(name, std::move(value)); }
  /// Makes its value unknown.
  void forget(std::string_view name);

  /// Runs `action` and then drops what it declared.
  template <class Action>
  void in_block(Action action) {
    const std::size_t count = variables_.size();
    action();
    variables_.resize(count);
  }

  [[nodiscard]] Value value_of(TokenRange expression) const { return evaluate(expression, {}, 0); }

  /// Nothing unless it is a literal of a slice, an array or a map.
  [[nodiscard]] std::optional<std::vector<Entry>> entries_of(const Value& table) const;

  /// If the word at `name` is being given a value where it is declared, the expression.
  [[nodiscard]] std::optional<TokenRange> initializer_of(std::size_t name) const;

 private:
  /// `implied_type` is that of a composite literal that names none.
  [[nodiscard]] Value evaluate(TokenRange expression, TokenRange implied_type, int depth) const;
  [[nodiscard]] Value operand(TokenRange expression, TokenRange implied_type, int depth) const;
  [[nodiscard]] Value joined(const std::vector<TokenRange>& terms, int depth) const;
  [[nodiscard]] Value formatted(const std::vector<TokenRange>& arguments, int depth) const;
  [[nodiscard]] Value named(const Token& word) const;
  [[nodiscard]] Value field_of(const Value& owner, std::string_view name, int depth) const;
  [[nodiscard]] Value element_of(const Value& table, const Value& key, int depth) const;
  [[nodiscard]] TokenRange underlying(TokenRange type) const;
  [[nodiscard]] std::vector<std::string_view> field_names(TokenRange type) const;

  const Tokens& tokens_;
  std::vector<std::pair<std::string_view, Value>> variables_;
  std::multimap<std::string_view, TokenRange> types_;
};

}  // namespace heaplight::runners::go
