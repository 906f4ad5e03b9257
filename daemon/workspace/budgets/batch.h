// Profiles many tests, several at a time, for a check or a ranking.
#pragma once

#include <cstddef>
#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "daemon/workspace/budgets/batch_host.h"
#include "daemon/workspace/budgets/stored_runs.h"
#include "daemon/workspace/tests.h"
#include "protocol/generated/messages.h"

namespace heaplight::workspace {

struct BatchTest {
  std::string name;
  std::filesystem::path file;  ///< As `project_path` gives it.
  std::int64_t line = 0;
  /// It stands for a file whose tests could not be listed.
  std::optional<messages::Note> error;

  /// The same in every checkout of the project.
  [[nodiscard]] std::uint64_t stable_hash() const;
};

/// The lines to look at for one overrun.
struct Blame {
  std::vector<messages::SummaryLine> lines;
  bool have_grown = false;  ///< They are those that grew since the baseline, not the largest.
};

struct TestResult {
  messages::RankedTest row;
  std::vector<Blame> blames;  ///< One for each of the row's overruns.
  std::vector<messages::Note> doubts;
  std::vector<messages::Note> warnings;  ///< The run's, and why its baseline may mislead.
  std::string outcome_text;
  bool is_undercount = false;
  bool is_estimate = false;
  bool has_failed = false;
  std::string output;  ///< Of a test that failed, or of its build.
  std::string project_root;
};

struct BatchSetup {
  std::size_t jobs = 0;  ///< 0 for one on each processor.
  std::string build;
  std::uint64_t sample_bytes = 0;
  LaunchChoice launch;
  std::optional<std::filesystem::path> output_folder;  ///< Without one, the runs go to the cache.
  std::optional<StoredRuns> baselines;
  std::function<runners::StopLevel()> stop_level;
  /// Before a file is built to list its tests.
  std::function<void(const std::filesystem::path& file)> on_listing;
  /// From any thread, one call at a time.
  std::function<void(const TestResult& result, std::size_t ended, std::size_t count)> on_end;
};

struct Listing {
  std::vector<runners::ListedTest> tests;
  std::optional<messages::Note> error;
  bool is_in_no_build = false;
};

/// Its functions throw Cancelled once it is stopped, and UserError for a wrong setting.
class Batch {
 public:
  explicit Batch(BatchSetup setup) : setup_(std::move(setup)) {}

  /// Asks the framework, which may take a build.
  Listing list(const std::filesystem::path& file);
  /// In the order of `tests`. What goes wrong with one test is in its result.
  std::vector<TestResult> run(const std::vector<BatchTest>& tests);

  /// What the build printed when a listing failed with this cause.
  [[nodiscard]] std::string listing_output(const std::string& cause) const;

 private:
  [[nodiscard]] ChosenTest choose(const BatchTest& test) const;
  void throw_if_stopped() const;

  BatchSetup setup_;
  FailedSteps failed_steps_;
  std::map<std::string, std::string> listing_outputs_;
};

}  // namespace heaplight::workspace
