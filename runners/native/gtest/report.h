// GoogleTest's JSON output, which serves both as its list of tests and as their results.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "runners/process/descriptor.h"

namespace heaplight::runners::native::gtest {

struct ReportedTest {
  enum class Result : std::uint8_t { passed, failed, skipped };

  std::string name;         ///< In full: `Sizes/Fixture.Churn/1`.
  std::string source_name;  ///< As it is defined: `Fixture.Churn`.
  std::string file;         ///< As the compiler spelled it, so perhaps relative; empty if unknown.
  int line = 0;
  Result result = Result::skipped;
};

using Report = std::vector<ReportedTest>;

/// Nothing unless `json` is a whole report.
std::optional<Report> parse_report(std::string_view json);

/// A place for a report. It is in memory, so that not even a killed Heaplight leaves a file behind.
class ReportFile {
 public:
  ReportFile();

  /// Other processes can open it too.
  [[nodiscard]] std::string path() const;
  [[nodiscard]] std::optional<Report> read() const;

 private:
  Descriptor file_;
};

}  // namespace heaplight::runners::native::gtest
