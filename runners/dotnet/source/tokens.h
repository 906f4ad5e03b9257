// The tokens of a C# file, with their brackets matched.
#pragma once

#include <cstddef>
#include <string_view>
#include <vector>

#include "runners/dotnet/source/lexer.h"

namespace heaplight::runners::dotnet::source {

/// If the brackets do not balance, indentation tells which belong together, so that a method that is being typed does
/// not hide the others.
class Tokens {
 public:
  /// The text must outlive the tokens.
  explicit Tokens(std::string_view text);

  [[nodiscard]] std::size_t size() const { return tokens_.size(); }
  /// Any index will do.
  const Token& operator[](std::size_t index) const { return index < tokens_.size() ? tokens_[index] : end_; }

 private:
  std::vector<Token> tokens_;
  Token end_;
};

}  // namespace heaplight::runners::dotnet::source
