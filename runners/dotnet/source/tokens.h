// The tokens of a C# file, with their brackets matched.
#pragma once

#include <string_view>

#include "runners/dotnet/source/lexer.h"

namespace heaplight::runners::dotnet::source {

using Tokens = lexing::TokenList<Token>;

/// If the brackets do not balance, indentation tells which belong together, so that a method that is being typed does
/// not hide the others.
Tokens tokenize(std::string_view text);

}  // namespace heaplight::runners::dotnet::source
