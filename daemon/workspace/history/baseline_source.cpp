#include "daemon/workspace/history/baseline_source.h"

#include <fmt/format.h>

#include <algorithm>

#include "daemon/profile/moment.h"
#include "daemon/views/query_scope.h"
#include "daemon/workspace/history/history.h"
#include "daemon/workspace/imports/source_records.h"
#include "protocol/run.pb.h"
#include "protocol/run_file.h"

namespace heaplight::workspace {

ProfileSource baseline_source(const std::string& baseline, const ProfileSource& run) {
  if (baseline == profile::range_start) {
    throw UserError("Only `heaplight report` takes --baseline range_start.",
                    "In the panel, select a time range and compare it with its start.");
  }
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

std::shared_ptr<const profile::Profile> range_start_of(const profile::Profile& run, const messages::Query& query) {
  const profile::EpochRange range = views::find_epochs(run, query.from_ms, query.to_ms);
  // A service's first epoch takes no time: it holds all that happened before anybody looked.
  const bool starts_after_first = !run.epochs.empty() && (!query.from_ms || run.epochs.front()->end_ns() == 0);
  const std::size_t epochs = std::max<std::size_t>(range.begin, starts_after_first ? 1 : 0);
  const auto thread = query.thread ? std::optional(static_cast<profile::ThreadId>(*query.thread)) : std::nullopt;
  return std::make_shared<const profile::Profile>(profile::as_of(run, std::min(epochs, range.end), thread));
}

}  // namespace heaplight::workspace
