// Splits Go text into tokens. The text need not compile.
#pragma once

#include <cstddef>
#include <string_view>
#include <vector>

#include "runners/source_tokens.h"

namespace heaplight::runners::go {

using lexing::Token;
using lexing::TokenRange;

/// Without comments, and with the semicolons that Go puts at the ends of lines. Brackets that the text leaves open are
/// closed before the next top-level function, so that one being typed does not hide the others. A rune is a word,
/// and ":=" one symbol.
class Tokens : public lexing::TokenList<> {
 public:
  /// The text must outlive the tokens.
  explicit Tokens(std::string_view text);

  /// What stands between the bracket at `opening` and its partner.
  [[nodiscard]] TokenRange inside(std::size_t opening) const { return {opening + 1, (*this)[opening].next - 1}; }
  /// The parts of `range` between separators that are in no further bracket, without the empty ones.
  [[nodiscard]] std::vector<TokenRange> split(TokenRange range, std::string_view separator) const;
};

}  // namespace heaplight::runners::go
