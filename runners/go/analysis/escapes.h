// Asks the compiler why values are on the heap.
#pragma once

#include <filesystem>
#include <map>
#include <set>
#include <string>
#include <string_view>

#include "runners/go/package.h"
#include "runners/runner.h"

namespace heaplight::runners::go {

using LinesByFile = std::map<std::filesystem::path, std::set<int>>;

/// Makes a build explain the setup's own package. It goes after the user's flags, and stands in for their -gcflags.
std::string escapes_flag(const BuildSetup& setup);

/// Keeps what a build with that flag printed beside its executable. Returns the part that is meant for the user.
std::string keep_escapes(std::string_view build_output, const std::filesystem::path& executable);

/// Emits LineRemarks for those of `lines` that are the user's, and compiles their other packages to learn of them.
/// A stopped run compiles nothing, so it may have those of the setup's own package alone.
void emit_escapes(const BuildSetup& setup, const std::filesystem::path& executable, const LinesByFile& lines,
                  RunHost& host);

}  // namespace heaplight::runners::go
