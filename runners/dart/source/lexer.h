// Splits Dart text into tokens. The text need not compile.
#pragma once

#include <string_view>

#include "runners/source_tokens.h"

namespace heaplight::runners::dart {

using lexing::Token;
using lexing::TokenRange;
using Tokens = lexing::TokenList<>;

/// Without comments. Every bracket has a partner, even if the text gives it none. "=>" is one symbol.
Tokens tokenize(std::string_view text);

/// Whether it may stand in an identifier.
bool is_word_character(char character);

}  // namespace heaplight::runners::dart
