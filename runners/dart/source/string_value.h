// What a Dart string literal says.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace heaplight::runners::dart {

/// In UTF-8. Nothing if the literal is not closed, or interpolates anything but a type's name, as in '$Order'.
std::optional<std::string> string_value(std::string_view literal);

/// By Dart's conventions. A type prints as its name.
bool is_type_name(std::string_view word);

}  // namespace heaplight::runners::dart
