// Records what the user's files looked like when they ran, so that their lines can be found again after edits.
#pragma once

#include <chrono>
#include <set>
#include <string>

#include "daemon/profile/profile.h"
#include "protocol/compaction.h"

namespace heaplight::workspace {

/// Hands over a SourceFile record for each file that can be read. One that changed after `build_start` is left out,
/// since the compiler may have read either text.
void record_source_files(const std::set<std::string>& files, std::chrono::system_clock::time_point build_start,
                         const records::RecordHandler& handler);

/// For a program that Heaplight did not build: takes out the files that were written after the module that holds
/// their code.
void drop_files_newer_than_their_code(std::set<std::string>& files, const profile::Profile& profile);

}  // namespace heaplight::workspace
