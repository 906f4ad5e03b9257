// What the runner asks of agent/test_main.dart, and what that reports.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "runners/runner.h"
#include "runners/storage/memory_file.h"

namespace heaplight::runners::dart {

struct TestReport {
  std::vector<ListedTest> tests;  ///< All that the file declares.
  bool takes_arguments = false;
  /// "passed", "failed", "skipped" or "missing"; empty if the VM ended first.
  std::string verdict;
};

/// The report comes in a memory file, so nothing that a test prints can pass for it.
class TestOrder {
 public:
  /// The request must outlive the order.
  explicit TestOrder(const TestRequest& request) : request_(request) {}

  /// The agent's arguments, for either job.
  [[nodiscard]] std::vector<std::string> to_list() const { return arguments(false); }
  [[nodiscard]] std::vector<std::string> to_run() const { return arguments(true); }

  /// Nothing if the VM ended before `main` had declared the tests.
  [[nodiscard]] std::optional<TestReport> report() const;

 private:
  [[nodiscard]] std::vector<std::string> arguments(bool runs) const;

  const TestRequest& request_;
  MemoryFile report_;
};

}  // namespace heaplight::runners::dart
