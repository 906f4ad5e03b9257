#include "runners/dotnet/building/sdk.h"

#include <fmt/format.h>

#include <charconv>
#include <utility>

#include "protocol/error.h"
#include "runners/storage/paths.h"

namespace heaplight::runners::dotnet {

Sdk::Sdk(const std::map<std::string, std::string>& environment, const std::string& program)
    : environment_(environment) {
  const Command search{.arguments = {program}, .environment = {environment.begin(), environment.end()}};
  if (program == "dotnet" && !has_program(search)) {
    throw UserError("There is no `dotnet` on PATH.", "Install the .NET SDK, version 8 or later, or add it to PATH.");
  }
  program_ = fs::canonical(find_program(search));
}

Command Sdk::command(std::vector<std::string> arguments, const fs::path& folder) const {
  arguments.insert(arguments.begin(), program_);
  Command command{.arguments = std::move(arguments),
                  .directory = folder,
                  .environment = {environment_.begin(), environment_.end()}};
  // So that a program's executable finds the runtime that it was built with.
  command.environment.emplace("DOTNET_ROOT", program_.parent_path());
  return command;
}

std::vector<int> Sdk::runtime_versions() const {
  std::vector<int> versions;
  for (const fs::path& runtime : entries_of(program_.parent_path() / "shared" / "Microsoft.NETCore.App")) {
    const std::string name = runtime.filename();
    std::from_chars(name.data(), name.data() + name.size(), versions.emplace_back());
  }
  return versions;
}

void throw_if_runtime_is_missing(const ExitStatus& status, const fs::path& program) {
  // The low bytes of the host's FrameworkMissingFailure and CoreHostLibMissingFailure.
  constexpr int no_such_runtime = 0x96;
  constexpr int no_installation = 0x83;
  if (status.code == no_such_runtime) {
    throw UserError(fmt::format("The .NET runtime that {} asks for is not installed.", program.filename().string()),
                    "Install the version that its output names, or add `--env DOTNET_ROLL_FORWARD=Major` to use a "
                    "later one.");
  }
  if (status.code == no_installation) {
    throw UserError(fmt::format("{} did not find .NET.", program.filename().string()),
                    "See its output. If .NET is installed, set DOTNET_ROOT to the folder that holds `dotnet`.");
  }
}

}  // namespace heaplight::runners::dotnet
