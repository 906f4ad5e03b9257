// Tells which test framework an executable has.
#pragma once

#include <filesystem>
#include <string_view>

#include "runners/native/frameworks/framework.h"

namespace heaplight::runners::native {

/// Its symbols decide. The `text` of the test's file settles it if they show several, as with gMock under Catch2, or
/// none, as with a script.
const Framework& framework_of(const std::filesystem::path& executable, std::string_view text);

}  // namespace heaplight::runners::native
