// What a string literal stands for.
#pragma once

#include <string>

#include "runners/native/source/lexer.h"

namespace heaplight::runners::native {

/// Its bytes, as a compiler that writes UTF-8 makes them.
std::string value_of(const Token& literal);

}  // namespace heaplight::runners::native
