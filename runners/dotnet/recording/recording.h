// Runs a command with the agent in one of its .NET processes, and emits the records from the header to the last
// counter.
#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "runners/emitting/outcome.h"
#include "runners/process/child.h"
#include "runners/runner.h"

namespace heaplight::records {
class Header;
}

namespace heaplight::runners::dotnet {

/// The command runs this test and no other, once for each of its cases that was chosen.
struct TestMethod {
  std::filesystem::path assembly;
  std::string type;  ///< As reflection spells it: "Shop.Outer+Inner". It may inherit the method.
  std::string method;
};

struct Subject {
  /// Absent for a whole program.
  std::optional<TestMethod> test;
  /// Whether to profile the .NET process that has this command line. Any thread may call it. If it is empty, the
  /// first one is profiled.
  std::function<bool(const std::vector<std::string>&)> is_target;
};

struct Recorded : Ending {
  bool was_attached = false;  ///< The agent started in a process.
  int tests_begun = 0;        ///< Each case counts.
  int tests_ended = 0;
};

/// Samples as `header` says, and adds to it what the run knows, its command and its start time. The caller emits the
/// outcome. Throws UserError, before any record, if the command's environment names another profiler.
Recorded record(const Command& command, const Subject& subject, records::Header header, RunHost& host);

}  // namespace heaplight::runners::dotnet
