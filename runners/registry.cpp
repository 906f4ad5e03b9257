#include "runners/registry.h"

#include <array>
#include <utility>

#include "protocol/error.h"
#include "runners/dart/dart_runner.h"
#include "runners/dotnet/dotnet_runner.h"
#include "runners/go/go_runner.h"
#include "runners/native/native_runner.h"

namespace heaplight::runners {
namespace {

/// The native runner stays last, since it takes any command.
auto all_runners() { return std::array{&dart::runner(), &dotnet::runner(), &go::runner(), &native::runner()}; }

}  // namespace

const Runner* runner_for_file(const std::filesystem::path& file) {
  for (const Runner* runner : all_runners()) {
    if (runner->handles_file(file)) return runner;
  }
  return nullptr;
}

const Runner& runner_for_command(const std::vector<std::string>& command) {
  for (const Runner* runner : all_runners()) {
    if (runner->handles_command(command)) return *runner;
  }
  return native::runner();
}

void attach(const AttachRequest& request, RunHost& host) {
  for (const Runner* runner : all_runners()) {
    if (runner->attach(request, host)) return;
  }
  throw UserError("No runner can attach to that address.", "For a Go service, use `heaplight monitor`.");
}

std::vector<std::string> all_editor_settings() {
  std::vector<std::string> names;
  for (const Runner* runner : all_runners()) {
    for (std::string& name : runner->editor_settings()) names.push_back(std::move(name));
  }
  return names;
}

}  // namespace heaplight::runners
