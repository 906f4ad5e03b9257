// Finds the methods that xunit, NUnit and MSTest call for a test: the test itself, and its fixture.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "runners/dotnet/agent/messages.h"
#include "runners/dotnet/recording/recording.h"

namespace heaplight::runners::dotnet {

/// By the name of their assembly's file, which a framework may load from a copy.
using TestHooks = std::map<std::string, std::vector<agent::dotnet::TestHook>>;

TestHooks hooks_of(const TestMethod& test);

}  // namespace heaplight::runners::dotnet
