// Records what the user's files looked like when they ran, so that their lines can be found again after edits.
#pragma once

#include <chrono>
#include <set>
#include <string>

#include "protocol/compaction.h"

namespace heaplight::workspace {

/// Hands over a SourceFile record for each file that can be read. One that changed after `build_start` is left out,
/// since the compiler may have read either text.
void record_source_files(const std::set<std::string>& files, std::chrono::system_clock::time_point build_start,
                         const records::RecordHandler& handler);

}  // namespace heaplight::workspace
