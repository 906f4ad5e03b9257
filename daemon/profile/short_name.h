#pragma once

#include <string>
#include <string_view>

namespace heaplight::profile {

/// A qualified name as a person would say it: `std::vector<…>::push_back`. Template arguments, an enclosing
/// function's parameters, ABI tags, inline and anonymous namespaces, and Go's import paths go.
/// What it cannot parse, it keeps.
std::string short_name(std::string_view name);

/// A type's name without noise and without the standard library's default arguments. Other arguments stay,
/// since they are what tells types apart: `std::vector<std::string>`.
std::string short_type_name(std::string_view name);

}  // namespace heaplight::profile
