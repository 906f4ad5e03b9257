// Builds a test with the command in the user's settings.
#pragma once

#include <filesystem>
#include <functional>
#include <vector>

#include "runners/native/test_build.h"

namespace heaplight::runners::native {

/// The request's launch has a custom build. Otherwise as `build_until`.
void build_custom(const TestRequest& request, RunHost& host, const std::function<bool(const BuiltProgram&)>& take);

/// In any spelling, and some twice.
std::vector<std::filesystem::path> custom_build_inputs(const TestRequest& request);

}  // namespace heaplight::runners::native
