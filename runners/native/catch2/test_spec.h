// The language in which Catch2's command line chooses tests.
#pragma once

#include <string>
#include <string_view>

namespace heaplight::runners::native::catch2 {

/// The narrowest that matches the test of this name. Several can be joined with commas.
std::string spec_for(std::string_view name);

/// Whether `spec_for(name)` matches `other`. Nothing stops Catch2 from ignoring case and the spaces around a name, or
/// from taking a `*` at either end as a wildcard.
bool spec_matches(std::string_view name, std::string_view other);

/// Without the backslashes that `catch_discover_tests` adds.
std::string unescaped(std::string_view spec);

}  // namespace heaplight::runners::native::catch2
