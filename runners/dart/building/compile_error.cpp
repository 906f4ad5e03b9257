#include "runners/dart/building/compile_error.h"

#include <fmt/format.h>

#include <algorithm>
#include <ranges>

#include "protocol/percent_coding.h"
#include "runners/storage/paths.h"
#include "runners/storage/text_file.h"
#include "runners/text/words.h"

namespace heaplight::runners::dart {
namespace {

constexpr std::string_view error_mark = ": Error: ";

/// The name in the first "Couldn't resolve the package 'NAME'", or an empty one.
std::string unresolved_package(std::string_view output) {
  constexpr std::string_view mark = "Error: Couldn't resolve the package '";
  const std::size_t at = output.find(mark);
  if (at == std::string_view::npos) return {};
  output.remove_prefix(at + mark.size());
  return std::string(output.substr(0, output.find('\'')));
}

UserError flutter_error(const Target& target) {
  return {fmt::format("{} needs Flutter's engine, which Heaplight does not start.", target.name()), attach_step};
}

bool lacks_a_package(const Packages& packages) {
  return packages.config.empty() || std::ranges::any_of(packages.roots | std::views::values, [](const fs::path& root) {
           std::error_code ignored;
           return !fs::exists(root, ignored);
         });
}

}  // namespace

std::string with_absolute_paths(std::string_view output, const Target& target) {
  std::string text;
  for (std::string& line : split(output, "\n")) {
    if (line.starts_with("Compiling ") || line == "Bad state: Generating kernel failed!") continue;
    const std::size_t colon = std::min(line.find(':'), line.size());
    const fs::path file = (target.home() / percent_decoded(line.substr(0, colon))).lexically_normal();
    if (is_file(file)) line.replace(0, colon, file);
    text += line + '\n';
  }
  return text;
}

UserError compile_error(std::string_view output, const Target& target, const fs::path& agent_folder) {
  const std::string package = unresolved_package(output);
  if (contains(output, "Dart library 'dart:ui' is not available") || package == "flutter") return flutter_error(target);

  std::vector<std::string> lines = split(output, "\n");
  // When the compiler itself fails, as on a full disk, the reason follows this.
  std::erase(lines, "Unhandled exception:");
  const auto is_error = [](const std::string& line) { return contains(line, error_mark); };
  const auto is_agents = [&](const std::string& line) { return line.starts_with(agent_folder.native()); };
  // A fault in the user's code can cause one in the agent's, but not the other way round.
  auto first = std::ranges::find_if(lines, [&](const std::string& line) { return is_error(line) && !is_agents(line); });
  if (first == lines.end()) first = std::ranges::find_if(lines, is_error);
  if (first == lines.end()) first = lines.begin();
  const std::string reason = first == lines.end() ? "The compiler gave no reason." : *first;

  if (is_agents(reason) && contains(reason, "'main'")) {
    return {fmt::format("{} has no `main`, so it declares no tests.", target.name()), "Name the file that calls it."};
  }
  if (is_agents(reason)) {
    return {fmt::format("Heaplight cannot run a test with this version of package:test: {}", reason),
            "Run `dart pub upgrade test`. If that does not help, please report it with your pubspec.lock."};
  }
  const std::string cause = fmt::format("{} does not compile: {}", target.name(), reason);
  const bool is_unfound = contains(reason, "Not found: 'package:") || contains(reason, "Error when reading");
  if (is_unfound && contains(output, "'package:") && lacks_a_package(target.packages)) {
    return {cause, pub_get_step(target.packages)};
  }
  if (is_unfound && !package.empty()) {
    return {cause, fmt::format("Run `dart pub get`, or `dart pub add {}` if pubspec.yaml does not name it.", package)};
  }
  return {cause, "Fix that and run again. The compiler's output has the rest."};
}

void require_test_package(const Target& target) {
  if (contains(read_text(target.script).value_or(""), "package:flutter_test/")) {
    throw UserError(fmt::format("{} is a Flutter test, which Heaplight cannot run.", target.name()),
                    "Start it with `flutter test --start-paused`, give the address that it prints to "
                    "`heaplight attach`, and resume it from a debugger.");
  }
  const Packages& packages = target.packages;
  if (lacks_a_package(packages)) {
    throw UserError(fmt::format("The packages that {} needs have not been fetched.", target.name()),
                    pub_get_step(packages));
  }
  if (packages.roots.contains("test_api")) return;
  throw UserError(fmt::format("{} does not have package:test, which runs the tests.", packages.config.string()),
                  fmt::format("Run `dart pub add dev:test` in {}.", target.home().string()));
}

}  // namespace heaplight::runners::dart
