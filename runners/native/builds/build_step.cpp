#include "runners/native/builds/build_step.h"

#include <fmt/format.h>
#include <unistd.h>

#include <map>
#include <mutex>

#include "protocol/error.h"
#include "runners/native/builds/first_error.h"
#include "runners/storage/paths.h"

namespace heaplight::runners::native {
namespace {

struct LastBuild {
  std::vector<std::string> arguments;
  RequestTime start;
  bool has_succeeded = false;
  std::vector<fs::path> blamed;
};

class LastBuilds {
 public:
  LastBuild of(const fs::path& folder, const std::string& target) {
    const std::scoped_lock lock(mutex_);
    return builds_[{real(folder), target}];
  }

  void set(const fs::path& folder, const std::string& target, LastBuild build) {
    const std::scoped_lock lock(mutex_);
    builds_[{real(folder), target}] = std::move(build);
  }

 private:
  std::mutex mutex_;
  std::map<std::pair<fs::path, std::string>, LastBuild> builds_;
};

LastBuilds& last_builds() {
  static LastBuilds builds;
  return builds;
}

/// Empty if there is no folder for temporary files.
fs::path new_scratch_name() {
  std::error_code error;
  const fs::path parent = fs::temp_directory_path(error);
  if (error || !parent.is_absolute() || access(parent.c_str(), W_OK) != 0) return {};
  return unused_path_in(parent, "heaplight");
}

}  // namespace

ToolResult run_build_tool(Command command, RunHost& host) {
  // Errors are recognized by their English words. Unlike LC_ALL, this does not spoil ccache's keys.
  command.environment["LANGUAGE"] = "en";
  // Under make, these name a job server that the child cannot reach.
  for (const char* name : {"MAKEFLAGS", "MFLAGS", "MAKELEVEL"}) command.environment.try_emplace(name, std::nullopt);
  if (!command.environment.contains("TMPDIR")) command.scratch_folder = new_scratch_name();
  if (!command.scratch_folder.empty()) command.environment["TMPDIR"] = command.scratch_folder;
  return run_tool(std::move(command), host, ToolOutput::shown);
}

std::string reason_for(const ToolResult& result, const Command& command, const fs::path& folder) {
  std::string error = first_error(result.output, folder);
  if (!error.empty()) return error;
  return fmt::format("{} {}.", fs::path(command.arguments.front()).filename().string(), describe(result.status));
}

void run_build(const Command& command, const std::string& target, RequestTime requested, RunHost& host) {
  const fs::path& folder = command.directory;
  const LastBuild last = last_builds().of(folder, target);
  if (last.has_succeeded && last.start > requested && last.arguments == command.arguments) return;

  // Until it has succeeded, the executable may be gone.
  last_builds().set(folder, target, {.blamed = last.blamed});
  host.progress("Building " + target);
  LastBuild build{command.arguments, RequestTime::clock::now()};
  const ToolResult result = run_build_tool(command, host);
  build.has_succeeded = result.status.succeeded();
  if (!build.has_succeeded) build.blamed = files_named_in(result.output, folder);
  last_builds().set(folder, target, std::move(build));
  if (result.status.succeeded()) return;
  throw UserError(fmt::format("{} does not build: {}", target, reason_for(result, command, folder)),
                  "Fix that and run again. The build's output has the rest.");
}

std::vector<fs::path> files_blamed_for(const fs::path& folder, const std::string& target) {
  return last_builds().of(folder, target).blamed;
}

}  // namespace heaplight::runners::native
