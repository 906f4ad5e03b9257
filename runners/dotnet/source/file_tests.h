// Finds the xunit, NUnit and MSTest tests, and the entry point, in the text of a C# file.
#pragma once

#include <string_view>
#include <vector>

#include "runners/runner.h"

namespace heaplight::runners::dotnet {

/// In the order of their lines. A test's name is as VSTest qualifies it, without arguments: "Shop.Outer+Inner.Adds".
/// An entry point, be it `Main` or top-level statements, is named "Main".
std::vector<FoundTest> tests_in(std::string_view text);

}  // namespace heaplight::runners::dotnet
