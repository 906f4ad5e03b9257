#include "runners/native/cmake/private_build.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "runners/native/cmake/private_options.h"
#include "runners/storage/old_folders.h"
#include "runners/storage/paths.h"
#include "runners/storage/text_file.h"
#include "runners/storage/user_folders.h"
#include "runners/text/words.h"

namespace heaplight::runners::native::cmake {
namespace {

constexpr std::string_view script_text =
#include "runners/native/cmake/private_build.cmake.inc"
    ;

constexpr std::size_t most_private_builds = 16;

std::string generator_for(const Candidate& origin) {
  const Command ninja{.arguments = {"ninja"}, .environment = origin.environment};
  std::string generator = origin.options.value("CMAKE_GENERATOR");
  if (generator.empty()) generator = variable_of(ninja, "CMAKE_GENERATOR").value_or("");
  if (generator.empty()) return has_program(ninja) ? "Ninja" : "Unix Makefiles";
  return contains(generator, "Ninja") ? "Ninja" : "Unix Makefiles";
}

std::vector<std::string> arguments_for(const Candidate& origin, const fs::path& script) {
  Cache options = private_options(origin.options, origin.folder);
  add_build_flags(origin.flags, options);
  if (const std::string theirs = options.value("CMAKE_PROJECT_INCLUDE"); !theirs.empty()) {
    options.entries["HEAPLIGHT_USER_PROJECT_INCLUDE"] = {"STRING", theirs};
  }
  options.entries["CMAKE_PROJECT_INCLUDE"] = {"FILEPATH", script};

  std::vector<std::string> arguments = {"-G", generator_for(origin), "--no-warn-unused-cli"};
  for (const auto& [name, entry] : options.entries) {
    // The quotes keep a colon in a name, or a space at the end of a value.
    arguments.push_back(fmt::format("-D\"{}\":{}='{}'", name, entry.type, entry.value));
  }
  return arguments;
}

/// All that decides how the build is configured.
std::string stamp_for(const Candidate& origin, const std::vector<std::string>& arguments) {
  std::string stamp = fmt::format("{}\n", fmt::join(arguments, "\n"));
  if (origin.is_configured) return stamp;
  for (const char* name : {"CC", "CXX", "CFLAGS", "CXXFLAGS", "LDFLAGS", "CMAKE_TOOLCHAIN_FILE"}) {
    stamp += fmt::format("{}={}\n", name, variable_of({.environment = origin.environment}, name).value_or(""));
  }
  return stamp;
}

/// A cache keeps an option that is no longer given, so it has to go. Compiled objects may stay.
void forget_options(BuildFolder& build, const std::string& generator) {
  std::error_code ignored;
  fs::remove(build.path() / "CMakeCache.txt", ignored);
  const std::string previous = build.cache().value("CMAKE_GENERATOR");
  if (!previous.empty() && previous != generator) {
    for (const fs::path& entry : entries_of(build.path())) fs::remove_all(entry, ignored);
  }
  build.read_cache_again();
}

void remove_builds_of_vanished_projects(const fs::path& builds) {
  for (const fs::path& folder : entries_of(builds)) {
    const auto cache = read_cache(folder);
    if (!cache || is_file(fs::path(cache->value("CMAKE_HOME_DIRECTORY")) / "CMakeLists.txt")) continue;
    remove_unless_in_use(folder);
  }
}

}  // namespace

BuildFolder open_private_build(const Candidate& origin, RunHost& host) {
  const fs::path builds = cache_folder() / "builds";
  std::string variant = origin.is_configured ? origin.folder.string() : origin.preset;
  for (const std::string& flag : origin.flags) variant += '\n' + flag;
  BuildFolder build(origin.project.root, builds / name_for(origin.project.root, variant), origin.environment, host);
  mark_as_used(build.path());

  const fs::path script = build.path() / "heaplight.cmake";
  const fs::path stamp_file = build.path() / "heaplight-options.txt";
  const std::vector<std::string> arguments = arguments_for(origin, script);
  const std::string stamp = stamp_for(origin, arguments);
  if (!build.cache().entries.empty() && read_text(stamp_file) == stamp && read_text(script) == script_text)
    return build;

  remove_builds_of_vanished_projects(builds);
  remove_old_folders(builds, most_private_builds);
  forget_options(build, generator_for(origin));
  write_text(stamp_file, "");
  write_text(script, script_text);
  build.configure(arguments);
  write_text(stamp_file, stamp);
  return build;
}

}  // namespace heaplight::runners::native::cmake
