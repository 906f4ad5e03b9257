// Turns a gctrace log into the records of a run that lacks stacks.
#pragma once

#include <string>

#include "daemon/formats/gctrace/gc_log.h"
#include "protocol/compaction.h"

namespace heaplight::formats {

/// Its processes follow one another on the timeline.
void emit_log_records(const GcLog& log, const std::string& title, const records::RecordHandler& handler);

}  // namespace heaplight::formats
