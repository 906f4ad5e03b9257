// Turns another tool's profile into the records of a run, after which nothing needs to know where it came from.
#pragma once

#include <string>

#include "daemon/formats/imported_profile.h"
#include "protocol/compaction.h"

namespace heaplight::formats {

/// Frees each part of the profile once its records are out. Throws UserError if it is too large.
void emit_records(ImportedProfile profile, const std::string& title, const records::RecordHandler& handler);

}  // namespace heaplight::formats
