// The summary as a terminal shows it: the first thing that a newcomer reads.
#pragma once

#include <string>

#include "daemon/cli/console.h"
#include "protocol/generated/messages.h"

namespace heaplight::cli {

/// `metric` is the one that `summary.top_lines` is in.
void print_summary(Console& console, const messages::RunInfo& run, const messages::Summary& summary,
                   const std::string& metric);

/// The notes at `least` and above.
void print_notes(Console& console, const messages::RunInfo& run, messages::NoteLevel least);

/// `file:line`, or else the module in brackets; empty if neither is known.
std::string place_text(const messages::FunctionInfo& function);

/// Prints the run's warnings to standard error.
void warn_about(const messages::RunInfo& run);

}  // namespace heaplight::cli
