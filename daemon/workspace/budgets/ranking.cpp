#include "daemon/workspace/budgets/ranking.h"

#include <algorithm>
#include <utility>

#include "daemon/workspace/budgets/test_selection.h"

namespace heaplight::workspace {

using messages::RankedTest;
using runners::StopLevel;

messages::Ranking rank_tests(const std::filesystem::path& path, const EditorSettings& editor_settings,
                             const std::stop_token& stop, const OnTestEnd& on_end) {
  Batch batch({.launch = {.editor_settings = editor_settings},
               .stop_level = [&] { return stop.stop_requested() ? StopLevel::kill : StopLevel::none; },
               .on_end =
                   [&](const TestResult& result, std::size_t ended, std::size_t count) {
                     if (on_end) on_end(result.row, ended, count);
                   }});
  std::vector<RankedTest> rows;
  for (TestResult& result : batch.run(all_tests(path, batch).tests)) rows.push_back(std::move(result.row));
  std::ranges::stable_sort(rows, ranks_before);
  return {std::move(rows)};
}

bool ranks_before(const RankedTest& one, const RankedTest& other) {
  const auto size = [](const RankedTest& row) { return row.totals.empty() ? -1 : row.totals.front().total; };
  return size(one) > size(other);
}

}  // namespace heaplight::workspace
