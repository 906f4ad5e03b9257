// One run of a history: a whole run file, then a line of JSON that sums it up. docs/run-file.md describes it.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "protocol/generated/messages.h"

namespace heaplight::workspace {

struct EntrySummary {
  std::int64_t start_unix_ms = 0;
  messages::RunResult result{};
  std::vector<messages::MetricTotal> totals;
  std::vector<std::string> sources;  ///< The user's files that its stacks pass through.
};

/// The entry appears whole or not at all. Nothing happens if there is one already, or if `run` is no longer the run
/// that `summary` is of. Throws UserError.
void write_entry(const std::filesystem::path& entry, const std::filesystem::path& run, const EntrySummary& summary);

/// Reads only the file's end. Nothing if it is gone or damaged.
std::optional<EntrySummary> read_entry(const std::filesystem::path& entry);

}  // namespace heaplight::workspace
