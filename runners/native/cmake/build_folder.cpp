#include "runners/native/cmake/build_folder.h"

#include <fmt/format.h>

#include <thread>

#include "protocol/error.h"
#include "runners/native/cmake/first_error.h"
#include "runners/native/cmake/paths.h"
#include "runners/process/tool.h"

namespace heaplight::runners::native::cmake {
namespace {

std::string reason_for(const ToolResult& result, const fs::path& folder) {
  std::string error = first_error(result.output, folder);
  return error.empty() ? fmt::format("cmake {}.", describe(result.status)) : error;
}

}  // namespace

BuildFolder::BuildFolder(fs::path project, fs::path folder, Environment environment, RunHost& host)
    : project_(std::move(project)),
      folder_(std::move(folder)),
      environment_(std::move(environment)),
      host_(&host),
      lock_(FolderLock::acquire(folder_, host)) {
  read_cache_again();
}

void BuildFolder::read_cache_again() {
  cache_ = read_cache(folder_).value_or(Cache());
  // Under any other spelling of these two, CMake would generate other commands, and everything would be rebuilt.
  if (const fs::path spelled = cache_.value("CMAKE_HOME_DIRECTORY"); is_same(spelled, project_)) project_ = spelled;
  if (const fs::path spelled = cache_.value("CMAKE_CACHEFILE_DIR"); !spelled.empty()) folder_ = spelled;
}

Command BuildFolder::command(const std::string& tool) const {
  // An IDE often brings a CMake of its own, and another version would regenerate its build.
  const std::string own = cache_.value(tool == "cmake" ? "CMAKE_COMMAND" : "CMAKE_CTEST_COMMAND");
  Command command{.arguments = {is_file(own) ? own : tool}, .directory = folder_, .environment = environment_};
  // Errors are recognized by their English words. Unlike LC_ALL, this does not spoil ccache's keys.
  command.environment["LANGUAGE"] = "en";
  // Under make, these name a job server that the child cannot reach.
  for (const char* name : {"MAKEFLAGS", "MFLAGS", "MAKELEVEL"}) command.environment.try_emplace(name, std::nullopt);
  if (has_program(command)) return command;
  throw UserError(fmt::format("{} is a CMake project, but there is no {} on PATH.", project_.string(), tool),
                  "Install CMake 3.15 or later, or start the editor from a shell that has it on PATH.");
}

void BuildFolder::configure(const std::vector<std::string>& options) {
  Command cmake = command("cmake");
  cmake.arguments.insert(cmake.arguments.end(), {"-S", project_, "-B", folder_});
  cmake.arguments.insert(cmake.arguments.end(), options.begin(), options.end());
  // This is where CMake would look for a relative path in a preset, had the user run it.
  if (!options.empty()) cmake.directory = project_;

  host_->progress("Configuring " + project_.filename().string());
  add_query(folder_);
  const ToolResult result = run_tool(cmake, *host_, ToolOutput::shown);
  if (!result.status.succeeded()) {
    throw UserError(fmt::format("CMake could not configure {} in {}: {}", project_.string(), folder_.string(),
                                reason_for(result, project_)),
                    "Fix that and run again. If the project needs options, configure a build folder with them and "
                    "name it with --build.");
  }
  was_just_configured_ = true;
  read_cache_again();
}

std::vector<Executable> BuildFolder::executables_of(const fs::path& file) {
  if (!was_just_configured_) {
    if (const auto model = read_current_model(folder_)) {
      auto executables = cmake::executables_of(file, *model);
      if (!executables.empty() || !may_be_new_to(folder_, file)) return executables;
    }
    configure();
  }
  if (const auto model = read_model(folder_)) return cmake::executables_of(file, *model);
  throw UserError(fmt::format("CMake did not describe the build in {}.", folder_.string()),
                  "Use CMake 3.15 or later, and keep the project's paths in UTF-8.");
}

void BuildFolder::build(const Executable& executable) {
  Command cmake = command("cmake");
  cmake.arguments.insert(cmake.arguments.end(), {"--build", folder_, "--target", executable.target});
  if (!executable.configuration.empty())
    cmake.arguments.insert(cmake.arguments.end(), {"--config", executable.configuration});
  const bool is_serial = cache_.value("CMAKE_GENERATOR").ends_with("Makefiles");
  if (is_serial && !variable_of(cmake, "CMAKE_BUILD_PARALLEL_LEVEL")) {
    cmake.arguments.insert(cmake.arguments.end(),
                           {"--parallel", std::to_string(std::max(1U, std::thread::hardware_concurrency()))});
  }

  host_->progress("Building " + executable.target);
  const ToolResult result = run_tool(cmake, *host_, ToolOutput::shown);
  if (result.status.succeeded()) return;
  throw UserError(fmt::format("{} does not build: {}", executable.target, reason_for(result, folder_)),
                  "Fix that and run again. The build's output has the rest.");
}

}  // namespace heaplight::runners::native::cmake
