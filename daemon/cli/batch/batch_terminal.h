// Shows on standard error how far a batch of tests has got, and stops it on a signal.
#pragma once

#include <string_view>

#include "daemon/cli/console.h"
#include "daemon/cli/options.h"
#include "daemon/workspace/budgets/test_selection.h"

namespace heaplight::cli {

class BatchTerminal {
 public:
  /// It starts catching the signals that stop a run.
  BatchTerminal();
  ~BatchTerminal() { end_status(); }
  BatchTerminal(const BatchTerminal&) = delete;
  BatchTerminal& operator=(const BatchTerminal&) = delete;

  /// For a batch that does not outlive this. Makes the output folder. Throws UserError.
  workspace::BatchSetup setup(const BatchOptions& options);

  /// Says which files are passed over, and runs the tests.
  std::vector<workspace::TestResult> run(workspace::Batch& batch, const workspace::TestSelection& selection);
  void show_output(std::string_view text);

 private:
  void show_status(std::string_view text);
  void end_status();

  Console errors_;
  bool has_status_ = false;
};

}  // namespace heaplight::cli
