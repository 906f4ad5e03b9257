// Talks to a test process as an IDE does. So no console runner is started, a case is chosen without a filter to
// escape, and results do not depend on the user's language.
#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "runners/dotnet/testing/connection.h"
#include "runners/dotnet/testing/test_case.h"

namespace heaplight::runners::dotnet {

struct CaseResult {
  enum class State : std::uint8_t { passed, failed, skipped };

  State state = State::skipped;
  std::string label;
  std::string output;  ///< What it printed, and why it failed or was skipped.
};

/// What the process says on the way.
struct PlatformListener {
  std::function<void(CaseResult)> on_result;
  std::function<void(const std::string&)> on_error;
};

/// Each function throws Disconnected if the process goes.
class Platform {
 public:
  virtual ~Platform() = default;

  /// This comes first. The cases have no names yet, and perhaps no methods.
  virtual std::vector<TestCase> discover() = 0;
  virtual void run(std::span<const TestCase> cases) = 0;
  /// Tells the process to exit.
  virtual void end() = 0;
};

struct VsTestSetup {
  std::filesystem::path assembly;
  std::vector<std::string> adapters;
  std::string run_settings;  ///< As XML.
};

std::unique_ptr<Platform> speak_vstest(const Connection& connection, VsTestSetup setup, PlatformListener listener);
std::unique_ptr<Platform> speak_testing_platform(const Connection& connection, PlatformListener listener);

}  // namespace heaplight::runners::dotnet
