#include "runners/native/cmake/build_folder.h"

#include <fmt/format.h>

#include <thread>

#include "protocol/error.h"
#include "runners/storage/paths.h"

namespace heaplight::runners::native::cmake {

BuildFolder::BuildFolder(fs::path project, fs::path folder, Environment environment, RunHost& host)
    : project_(std::move(project)),
      folder_(std::move(folder)),
      environment_(std::move(environment)),
      host_(&host),
      lock_(std::make_shared<FolderLock>(FolderLock::acquire(folder_, host))) {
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
  const ToolResult result = run_build_tool(cmake, *host_);
  if (!result.status.succeeded()) {
    throw UserError(fmt::format("CMake could not configure {} in {}: {}", project_.string(), folder_.string(),
                                reason_for(result, cmake, project_)),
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

Command BuildFolder::build_command(const Executable& executable) const {
  Command build = command("cmake");
  const std::string generator = cache_.value("CMAKE_GENERATOR");
  const bool has_level = variable_of(build, "CMAKE_BUILD_PARALLEL_LEVEL").has_value();
  // CMake takes longer to start than Ninja does to find that nothing has changed.
  if (const std::string ninja = cache_.value("CMAKE_MAKE_PROGRAM");
      generator == "Ninja" && is_file(ninja) && !has_level && !variable_of(build, "VERBOSE")) {
    build.arguments = {ninja, executable.target};
    return build;
  }

  build.arguments.insert(build.arguments.end(), {"--build", folder_, "--target", executable.target});
  if (!executable.configuration.empty())
    build.arguments.insert(build.arguments.end(), {"--config", executable.configuration});
  if (generator.ends_with("Makefiles") && !has_level) {
    build.arguments.insert(build.arguments.end(),
                           {"--parallel", std::to_string(std::max(1U, std::thread::hardware_concurrency()))});
  }
  return build;
}

void BuildFolder::build(const Executable& executable, RequestTime requested) {
  run_build(build_command(executable), executable.target, requested, *host_);
}

}  // namespace heaplight::runners::native::cmake
