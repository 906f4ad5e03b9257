#include "daemon/cli/batch/rank.h"

#include <unistd.h>

#include <algorithm>

#include "daemon/cli/batch/batch_terminal.h"
#include "daemon/cli/batch/results.h"
#include "daemon/workspace/budgets/ranking.h"

namespace heaplight::cli {

int rank(const TestOptions& options) {
  BatchTerminal terminal;
  workspace::BatchSetup setup = terminal.setup(options);
  setup.sample_bytes = options.sample_bytes;
  workspace::Batch batch(std::move(setup));
  std::vector<workspace::TestResult> results = terminal.run(batch, workspace::all_tests(options.place, batch));
  std::ranges::stable_sort(results, workspace::ranks_before, &workspace::TestResult::row);

  Console console(STDOUT_FILENO);
  (options.json ? print_json : print_results)(console, results);
  console.flush();
  // As with one test, only `check` fails for a budget.
  std::erase_if(results, [](const auto& result) { return !result.has_failed && !result.row.error; });
  return exit_status_of(results);
}

}  // namespace heaplight::cli
