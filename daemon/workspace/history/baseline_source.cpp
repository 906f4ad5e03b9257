#include "daemon/workspace/history/baseline_source.h"

#include <fmt/format.h>

#include "daemon/workspace/history/history.h"
#include "daemon/workspace/imports/source_records.h"
#include "protocol/run.pb.h"
#include "protocol/run_file.h"

namespace heaplight::workspace {

ProfileSource baseline_source(const std::string& baseline, const ProfileSource& run) {
  const bool is_previous = baseline == "previous";
  if (!is_previous && baseline != "pinned") return {.location = baseline, .source_roots = run.source_roots};

  records::Header header;
  if (is_plain_run_file(run.location)) {
    records::read_run_file(run.location, [&](const records::Record& record) {
      if (record.has_header()) header = record.header();
    });
  }
  if (!header.has_test()) {
    throw UserError(fmt::format("{} is not the run file of a test, so it has no {} run.", run.location, baseline),
                    "Give --baseline a profile to compare with.");
  }
  const std::optional<messages::HistoryEntry> entry = find_baseline(
      test_id(header.test().file(), header.test().name()),
      is_previous ? messages::BaselineKind::previous : messages::BaselineKind::pinned, header.start_unix_ms());
  if (entry) return {.location = entry->path, .source_roots = run.source_roots};
  if (is_previous) {
    throw UserError(fmt::format("The history of {} has no whole run before this one.", header.test().name()),
                    "Profile the test again, or give --baseline a profile to compare with.");
  }
  throw UserError(fmt::format("No other run of {} is pinned.", header.test().name()),
                  "Pin one in an editor, or with `heaplight history FILE:LINE --pin 1`.");
}

}  // namespace heaplight::workspace
