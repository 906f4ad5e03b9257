// Reads what a user names as a profile, be it a run file, another tool's file or a URL, as the records of a run.
#pragma once

#include <filesystem>
#include <stop_token>
#include <string>

#include "daemon/workspace/profile_source.h"
#include "protocol/compaction.h"

namespace heaplight::workspace {

/// What messages call it. A URL loses its secrets.
std::string shown_name(const ProfileSource& source);

/// Whether it is a run file that needs no copying: not gzipped, and not a pipe.
bool is_plain_run_file(const std::filesystem::path& path);

/// Hands over the records of `source`, of whatever kind it is. A run file that is cut off ends with a note that says
/// so. Says on standard error where a download was saved. Throws UserError, or Cancelled once `stop` is requested.
void read_records(const ProfileSource& source, const records::RecordHandler& handler, const std::stop_token& stop = {});

}  // namespace heaplight::workspace
