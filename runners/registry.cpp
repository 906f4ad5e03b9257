#include "runners/registry.h"

#include <array>
#include <utility>

#include "runners/dotnet/dotnet_runner.h"
#include "runners/go/go_runner.h"
#include "runners/native/native_runner.h"

namespace heaplight::runners {
namespace {

/// The native runner stays last, since it takes any command.
auto all_runners() { return std::array{&dotnet::runner(), &go::runner(), &native::runner()}; }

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

std::vector<std::string> all_editor_settings() {
  std::vector<std::string> names;
  for (const Runner* runner : all_runners()) {
    for (std::string& name : runner->editor_settings()) names.push_back(std::move(name));
  }
  return names;
}

}  // namespace heaplight::runners
