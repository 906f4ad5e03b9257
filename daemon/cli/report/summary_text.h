// The summary as a terminal shows it: the first thing that a newcomer reads.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "daemon/cli/console.h"
#include "daemon/cli/report/collection_text.h"
#include "protocol/generated/messages.h"

namespace heaplight::cli {

/// `metric` is the one that `summary.top_lines` is in. The totals are the summary's, which follow its query.
void print_summary(Console& console, const messages::RunInfo& whole_run, const messages::Summary& summary,
                   const std::string& metric, const std::optional<CollectorFigures>& collector = {});

/// The notes at `least` and above.
void print_notes(Console& console, const messages::RunInfo& run, messages::NoteLevel least);

/// Prints the run's warnings to standard error.
void warn_about(const messages::RunInfo& run);
/// Prints all of them to standard error.
void warn_about(const std::vector<messages::Note>& notes);

}  // namespace heaplight::cli
