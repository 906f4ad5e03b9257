#include "daemon/cli/batch/check.h"

#include <fmt/format.h>
#include <unistd.h>

#include <exception>
#include <map>

#include "daemon/cli/batch/batch_terminal.h"
#include "daemon/cli/batch/junit.h"
#include "daemon/cli/batch/results.h"
#include "daemon/workspace/budgets/budget_update.h"
#include "daemon/workspace/settings/selector.h"
#include "protocol/file.h"

namespace heaplight::cli {
namespace {

namespace fs = std::filesystem;
using workspace::BatchTest;
using workspace::TestResult;
using workspace::TestSelection;

TestSelection select_tests(const CheckOptions& options, workspace::Batch& batch) {
  std::optional<TestSelection> selection = workspace::budgeted_tests(options.path, batch);
  if (!selection && options.update) return workspace::all_tests(options.path, batch);
  const std::string path = workspace::project_path(options.path);
  if (!selection) {
    throw UserError(fmt::format("There are no budgets for {}.", path),
                    "Run `heaplight check --update` to give every test a budget of what it allocates today.");
  }
  if (selection->tests.empty()) {
    throw UserError(fmt::format("No test in {} has a budget.", path), "Add a [[budget]] for one to heaplight.toml.");
  }
  std::erase_if(selection->tests,
                [&](const BatchTest& test) { return test.stable_hash() % options.shard_count != options.shard_index; });
  return std::move(*selection);
}

/// The one that applies to the test, or else a new one at its project's root.
fs::path settings_for(const fs::path& test_file, const fs::path& project_root) {
  if (const auto present = workspace::settings_at_or_above(test_file.parent_path())) return *present;
  const fs::path root = workspace::project_path(project_root);
  const bool holds_test = !project_root.empty() && test_file.native().starts_with((root / "").native());
  return (holds_test ? root : test_file.parent_path()) / workspace::settings_file_name;
}

/// Returns a sentence on each file. The results that were recorded are no longer over.
std::vector<std::string> record_budgets(std::vector<TestResult>& results, const std::vector<BatchTest>& not_run) {
  std::map<fs::path, std::vector<workspace::Measured>> by_file;
  for (const BatchTest& test : not_run) by_file[settings_for(test.file, "")].push_back({test.name, test.file});
  for (TestResult& result : results) {
    messages::RankedTest& row = result.row;
    auto& measured = by_file[settings_for(row.file, result.project_root)].emplace_back(row.name, row.file);
    if (row.error || result.has_failed || result.is_undercount || row.result == messages::RunResult::skipped) continue;
    measured.totals = row.totals;
    row.overruns.clear();
  }
  std::vector<std::string> remarks;
  for (const auto& [file, tests] : by_file) {
    if (workspace::update_budgets(file, tests)) remarks.push_back("Wrote today's values to " + shown_path(file) + '.');
  }
  if (remarks.empty()) remarks.emplace_back("No budget has changed.");
  return remarks;
}

}  // namespace

int execute(const CheckOptions& options) {
  if (options.junit) OutputFile::check_writable(*options.junit);
  BatchTerminal terminal;
  workspace::BatchSetup setup = terminal.setup(options);
  setup.baselines.emplace(options.baselines.empty() ? std::vector<std::string>{"pinned", "previous"}
                                                    : options.baselines);
  workspace::Batch batch(std::move(setup));
  const TestSelection selection = select_tests(options, batch);
  std::vector<TestResult> results = terminal.run(batch, selection);

  // The results are shown even if a file cannot be written.
  std::exception_ptr failure;
  const auto try_writing = [&](const auto& write) {
    try {
      write();
    } catch (const UserError&) {
      if (!failure) failure = std::current_exception();
    }
  };
  std::vector<std::string> remarks;
  try_writing([&] {
    if (!options.update) return;
    std::vector<TestResult> recorded = results;
    remarks = record_budgets(recorded, selection.others);
    results = std::move(recorded);
  });
  try_writing([&] {
    if (!options.junit) return;
    OutputFile file(*options.junit);
    file.write(junit_xml(results));
    file.publish();
  });
  Console console(STDOUT_FILENO);
  (options.json ? print_json : print_results)(console, results);
  console.flush();
  Console errors(STDERR_FILENO);
  for (const std::string& remark : remarks) errors.line(errors.styled(Style::strong, remark));
  errors.flush();
  if (failure) std::rethrow_exception(failure);
  return exit_status_of(results);
}

}  // namespace heaplight::cli
