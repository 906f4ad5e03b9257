// The commands that an editor offers within a file.
#pragma once

#include <set>
#include <string>
#include <vector>

#include "daemon/rpc/lsp.h"
#include "daemon/workspace/editing/marks.h"

namespace heaplight::rpc {

/// For each test: run it, re-run it on save, and pin its last run if that is one of `run_ids`.
std::vector<lsp::CodeLens> code_lenses(const std::string& uri, const std::vector<workspace::TestMark>& tests,
                                       const std::set<std::string>& watched, const std::set<std::string>& run_ids);

/// The commands that no lens has, for a client with no extension to offer them. `last_run` is the newest run of one of
/// the file's tests, or null.
std::vector<lsp::Command> code_actions(const std::string& uri, const messages::RunInfo* last_run, bool has_watched,
                                       bool has_marks);

}  // namespace heaplight::rpc
