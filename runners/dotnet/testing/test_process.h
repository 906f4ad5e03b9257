// The one process that finds and runs the tests of a built project.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <thread>
#include <vector>

#include "runners/dotnet/building/build.h"
#include "runners/dotnet/testing/platform.h"

namespace heaplight::runners::dotnet {

/// What the process said, as far as it got.
struct Transcript {
  std::optional<std::vector<TestCase>> cases;
  std::size_t chosen = 0;
  std::vector<CaseResult> results;
  std::vector<std::string> errors;
  bool is_complete = false;  ///< It has run all that was chosen.
};

class TestProcess {
 public:
  /// Called on another thread.
  using Choose = std::function<std::vector<TestCase>(std::span<const TestCase>)>;

  /// Waits for the process, which the caller starts. Throws UserError, or NotInBuild if the project has no tests.
  TestProcess(const Target& target, const Built& built, const Launch& launch, Choose choose);

  [[nodiscard]] const Command& command() const { return command_; }
  /// Whether the .NET process with this command line runs the tests, of the command's own and those that it starts.
  [[nodiscard]] bool runs_the_tests(const std::vector<std::string>& command_line) const;
  /// Stands for all that the list of tests depends on.
  [[nodiscard]] const std::string& stamp() const { return stamp_; }

  /// Call it once the process has ended.
  Transcript finish();

 private:
  void converse(Platform& platform, const Choose& choose);

  Connection connection_;
  Command command_;
  std::string stamp_;
  bool starts_xunit_ = false;
  Transcript transcript_;
  std::jthread conversation_;
};

/// The setting of C# Dev Kit that names a .runsettings file.
inline constexpr const char* run_settings_setting = "dotnet.unitTests.runSettingsPath";

/// Starts the process unprofiled. With `may_recall`, an earlier answer for the same build will do.
std::vector<TestCase> list_cases(const Target& target, const Built& built, const Launch& launch, bool may_recall,
                                 RunHost& host);

/// For a process that ended before it had listed its tests.
UserError failure_to_list(const Built& built, const Transcript& transcript, const ExitStatus& status);

}  // namespace heaplight::runners::dotnet
