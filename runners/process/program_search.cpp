// Finds a command's program as a shell would.
#include <fmt/format.h>
#include <unistd.h>

#include <cstdlib>
#include <sstream>

#include "protocol/error.h"
#include "runners/process/child.h"

namespace heaplight::runners {
namespace {

namespace fs = std::filesystem;

bool is_executable(const fs::path& file) {
  std::error_code ignored;
  return fs::is_regular_file(file, ignored) && access(file.c_str(), X_OK) == 0;
}

fs::path working_folder(const Command& command) {
  std::error_code ignored;
  if (command.directory.empty()) return fs::current_path(ignored);
  if (!fs::is_directory(command.directory, ignored)) {
    throw UserError(fmt::format("The working folder {} does not exist.", command.directory.string()),
                    "Create it and run again.");
  }
  return fs::absolute(command.directory);
}

fs::path check_program(const fs::path& file, const std::string& name) {
  std::error_code ignored;
  if (is_executable(file)) return file;
  if (!fs::exists(file, ignored)) {
    throw UserError(fmt::format("{} does not exist.", name), "Check the path, and that the program has been built.");
  }
  if (fs::is_directory(file, ignored)) {
    throw UserError(fmt::format("{} is a folder.", name), "Name a program instead.");
  }
  throw UserError(fmt::format("{} is not executable.", name), "Name a program, or make it executable with chmod +x.");
}

fs::path without_dot(const fs::path& relative) {
  return relative.native().starts_with("./") && !relative.native().starts_with(".//") ? relative.native().substr(2)
                                                                                      : relative.native();
}

}  // namespace

std::optional<std::string> variable_of(const Command& command, const std::string& name) {
  if (const auto change = command.environment.find(name); change != command.environment.end()) return change->second;
  const char* value = std::getenv(name.c_str());
  return value != nullptr ? std::optional<std::string>(value) : std::nullopt;
}

fs::path find_program(const Command& command) {
  if (command.arguments.empty() || command.arguments.front().empty()) {
    throw UserError("No program was named.", "Name the program to run.");
  }
  const std::string& name = command.arguments.front();
  const fs::path folder = working_folder(command);
  if (name.find('/') != std::string::npos) return check_program(folder / without_dot(name), name);

  // The colon keeps a last, empty entry, which means the working folder.
  std::istringstream entries(variable_of(command, "PATH").value_or("/usr/local/bin:/usr/bin:/bin") + ':');
  for (std::string entry; std::getline(entries, entry, ':');) {
    if (fs::path file = folder / entry / name; is_executable(file)) return file;
  }
  throw UserError(fmt::format("There is no program named {} on PATH.", name),
                  is_executable(folder / name) ? fmt::format("Write ./{} to run the one in this folder.", name)
                                               : "Install it, or give its path.");
}

bool has_program(const Command& command) {
  try {
    find_program(command);
    return true;
  } catch (const UserError&) {
    return false;
  }
}

}  // namespace heaplight::runners
