// The stored runs of each test: bounded, outside any project, and shared by all of the user's Heaplight processes.
// A Recording adds each run of a test that ends by itself, before `add` returns from its outcome.
// Any thread may call these. They read and write files, and throw UserError.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>

#include "protocol/generated/messages.h"

namespace heaplight::workspace {

/// Names a test whichever symbolic links lead to its file. It is fit for a file name.
std::string test_id(const std::filesystem::path& file, const std::string& name);

/// Quick: it opens no run file.
messages::History history_of(const std::string& test_id);

/// What the test's run that started at `start_unix_ms` can be compared with. No run is its own baseline.
std::optional<messages::HistoryEntry> find_baseline(const std::string& test_id, messages::BaselineKind kind,
                                                    std::int64_t start_unix_ms);

/// Pins the run that started then, in place of any other, and keeps it whatever the bounds. No time unpins.
void pin_run(const std::string& test_id, std::optional<std::int64_t> start_unix_ms);

}  // namespace heaplight::workspace
