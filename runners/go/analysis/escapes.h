// Asks the compiler why values are on the heap.
#pragma once

#include <filesystem>
#include <map>
#include <set>

#include "runners/go/package.h"
#include "runners/runner.h"

namespace heaplight::runners::go {

using LinesByFile = std::map<std::filesystem::path, std::set<int>>;

/// Emits LineRemarks for those of `lines` that are the user's. If the compiler cannot tell, there are none.
void emit_escapes(const BuildSetup& setup, const LinesByFile& lines, RunHost& host);

}  // namespace heaplight::runners::go
