#include "runners/go/building/go_command.h"

#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>
#include <optional>

#include "protocol/error.h"
#include "protocol/text.h"
#include "runners/storage/paths.h"
#include "runners/text/words.h"

namespace heaplight::runners::go {
namespace {

/// Nothing unless the line starts with `FILE:LINE`, and the file exists.
std::optional<std::string> located(const std::string& line, const fs::path& folder) {
  const std::size_t colon = line.find(':');
  if (colon == std::string::npos || line.find_first_of("0123456789", colon) != colon + 1) return std::nullopt;
  const fs::path file = (folder / line.substr(0, colon)).lexically_normal();
  return is_file(file) ? std::optional(file.string() + line.substr(colon)) : std::nullopt;
}

/// Go indents all but the braces of an object, and may print remarks between objects.
std::vector<nlohmann::json> objects_in(std::string_view output) {
  std::vector<nlohmann::json> objects;
  std::string text;
  for (const std::string& line : split(valid_utf8(output), "\n")) {
    if (line == "{") text.clear();
    if (line == "{" || line == "}" || line.starts_with('\t')) text += line;
    if (line != "}") continue;
    nlohmann::json object = nlohmann::json::parse(text, nullptr, false);
    if (object.is_object()) objects.push_back(std::move(object));
  }
  return objects;
}

}  // namespace

Command go_command(const BuildSetup& setup, std::vector<std::string> arguments) {
  arguments.insert(arguments.begin(), setup.toolchain.go);
  return {.arguments = std::move(arguments), .directory = setup.folder, .environment = setup.environment};
}

std::vector<nlohmann::json> ask_go(const BuildSetup& setup, std::vector<std::string> arguments, RunHost& host) {
  const std::string verb = arguments.front();
  const std::string operand = arguments.back();
  const ToolResult result = run_tool(go_command(setup, std::move(arguments)), host, ToolOutput::hidden);
  std::vector<nlohmann::json> objects = objects_in(result.output);
  if (result.status.succeeded() && !objects.empty()) return objects;
  if (result.status.succeeded() && verb == "list") {
    throw UserError(fmt::format("{} matches no package in {}.", operand, setup.folder.string()),
                    "Name a main package, such as `.` or `./cmd/server`. `go list ./...` shows the packages.");
  }
  throw UserError(
      fmt::format("`go {}` failed in {}: {}", verb, setup.folder.string(), reason_for(result, setup.folder)),
      "Fix that and run again.");
}

std::string with_absolute_paths(std::string_view output, const fs::path& folder) {
  std::string text;
  for (const std::string& line : split(output, "\n")) text += located(line, folder).value_or(line) + '\n';
  return text;
}

std::string reason_for(const ToolResult& result, const fs::path& folder) {
  std::vector<std::string> lines = split(result.output, "\n");
  std::erase_if(lines, [](const std::string& line) {
    return line.starts_with("# ") || line.starts_with("go: downloading ") || line.starts_with("FAIL");
  });
  if (lines.empty()) return fmt::format("go {}.", describe(result.status));
  auto first = std::ranges::find_if(lines, [&](const std::string& line) { return located(line, folder).has_value(); });
  if (first == lines.end()) first = lines.begin();
  std::string reason = located(*first, folder).value_or(*first);
  // Indented lines go on with the message, often with the command that mends the fault.
  constexpr std::ptrdiff_t most_lines = 6;
  for (auto line = first + 1; line != lines.end() && line - first < most_lines && line->starts_with('\t'); ++line) {
    reason += ' ' + line->substr(std::min(line->find_first_not_of('\t'), line->size()));
  }
  return reason;
}

}  // namespace heaplight::runners::go
