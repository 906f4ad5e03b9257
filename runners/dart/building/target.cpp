#include "runners/dart/building/target.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "protocol/error.h"
#include "runners/process/child.h"

namespace heaplight::runners::dart {
namespace {

namespace fs = std::filesystem;

std::string name_of_option(const std::string& option) {
  std::string name = option.substr(0, option.find('='));
  std::ranges::replace(name, '_', '-');
  return name;
}

void throw_if_for_service(const std::string& option) {
  constexpr auto names = std::to_array<std::string_view>({"--observe", "--enable-vm-service", "--write-service-info",
                                                          "--pause-isolates-on-start", "--pause-isolates-on-exit",
                                                          "--pause-isolates-on-unhandled-exceptions", "--no-profiler"});
  if (std::ranges::count(names, name_of_option(option)) == 0) return;
  throw UserError(fmt::format("Heaplight sets up the VM service itself, so the program cannot have {}.", option),
                  "Leave it out, or start the program yourself and use `heaplight attach`.");
}

/// These are for the `dart` command or its service, and change nothing in the program.
bool is_for_tools(const std::string& option) {
  constexpr auto names = std::to_array<std::string_view>(
      {"-r", "--resident", "--resident-compiler-info-file", "--quiet", "--no-quiet", "--suppress-analytics",
       "--disable-dart-dev", "--dds", "--no-dds", "--serve-devtools", "--no-serve-devtools"});
  return std::ranges::count(names, name_of_option(option)) > 0;
}

fs::path find_dart(const Command& command) {
  if (command.arguments.front() != "dart" || has_program(command)) return fs::absolute(find_program(command));
  throw UserError("Found no Dart SDK: `dart` is not on PATH.",
                  "Install it from https://dart.dev/get-dart, or add the `bin` folder of yours to PATH.");
}

}  // namespace

std::string Target::name() const { return script.lexically_relative(home()); }

fs::path Target::home() const { return packages.folder.empty() ? script.parent_path() : packages.folder; }

Target target_of(const std::string& dart, const fs::path& script, const std::vector<std::string>& options,
                 const Launch& launch) {
  Target target{.script = script, .environment = {launch.environment.begin(), launch.environment.end()}};
  target.dart = find_dart({.arguments = {dart}, .environment = target.environment});
  fs::path config;
  const auto take = [&](const std::vector<std::string>& given, const fs::path& folder) {
    for (const std::string& option : given) {
      if (!option.starts_with('-')) {
        throw UserError(fmt::format("{} is no option of the Dart VM.", option),
                        "Give an option and its value in one word, such as -Dmode=fast.");
      }
      throw_if_for_service(option);
      if (option.starts_with("--packages=")) {
        config = fs::absolute(folder / option.substr(option.find('=') + 1));
      } else if (!is_for_tools(option)) {
        target.options.push_back(option);
      }
    }
  };
  take(launch.build_flags, launch.settings_folder);
  take(options, {});
  target.packages = packages_for(script.parent_path(), config);
  return target;
}

Target target_of(const TestRequest& request) {
  Target target = target_of("dart", request.file, {}, request.launch);
  target.is_suite = !request.is_program;
  // As under `dart test`.
  if (target.is_suite) target.options.insert(target.options.begin(), "--enable-asserts");
  return target;
}

}  // namespace heaplight::runners::dart
