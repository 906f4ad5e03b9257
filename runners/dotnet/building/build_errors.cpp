#include "runners/dotnet/building/build_errors.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <string>
#include <vector>

#include "protocol/text.h"
#include "runners/text/words.h"

namespace heaplight::runners::dotnet {
namespace {

/// The rest of the line that has `label`; empty if none has.
std::string value_after(std::string_view label, std::string_view output) {
  const std::size_t at = output.find(label);
  if (at == std::string_view::npos) return {};
  output.remove_prefix(at + label.size());
  return printable(output.substr(0, output.find_first_of("\r\n")));
}

/// MSBuild writes "FILE(LINE,COLUMN): error CODE: TEXT [PROJECT]", where editors and terminals know "FILE:LINE:COLUMN".
std::string in_usual_form(std::string line) {
  if (const std::size_t project = line.rfind(" [/"); line.ends_with(']') && project != std::string::npos) {
    line.erase(project);
  }
  const std::size_t close = line.find("): ");
  const std::size_t open = line.rfind('(', close);
  if (close == std::string::npos || open == std::string::npos ||
      line.find_first_not_of("0123456789,", open + 1) != close) {
    return line;
  }
  std::vector<std::string> numbers = split(std::string_view(line).substr(open + 1, close - open - 1), ",");
  numbers.resize(2, "1");
  return fmt::format("{}:{}:{}{}", line.substr(0, open), numbers[0], numbers[1], line.substr(close + 1));
}

std::string first_error(const ToolResult& result) {
  constexpr std::size_t longest_message = 700;
  const std::vector<std::string> lines = split(result.output, "\r\n");
  if (lines.empty()) return fmt::format("dotnet {}.", describe(result.status));
  // The word is the same in every language.
  const auto error = std::ranges::find_if(lines, [](const std::string& line) { return contains(line, ": error "); });
  const std::string& line = error != lines.end() ? *error : lines.front();
  return printable(
      in_usual_form(line.substr(std::min(line.find_first_not_of(' '), line.size()))).substr(0, longest_message));
}

}  // namespace

UserError build_error(const std::filesystem::path& project, const ToolResult& result) {
  // These come from .NET's host, which speaks only English.
  if (const std::string version = value_after("Requested SDK version: ", result.output); !version.empty()) {
    return {fmt::format("{} asks for the .NET SDK {}, which is not installed.",
                        value_after("global.json file: ", result.output), version),
            "Install that SDK, or change the file. `dotnet --list-sdks` shows those that you have."};
  }
  if (contains(result.output, "No .NET SDKs were found")) {
    return {"The `dotnet` on PATH has no SDK, so it cannot build.", "Install the .NET SDK, version 8 or later."};
  }
  const std::string name = project.filename();
  const std::string error = first_error(result);
  if (contains(error, ": error NU")) {
    return {fmt::format("The packages of {} cannot be restored: {}", name, error),
            "Check the package's name and version, and the sources that `dotnet nuget list source` shows."};
  }
  return {fmt::format("{} does not build: {}", name, error), "Fix that and run again."};
}

bool asks_for_restore(std::string_view output) {
  constexpr std::array codes{"NETSDK1004", "NETSDK1005", "NETSDK1047", "NETSDK1064", "NETSDK1112"};
  return std::ranges::any_of(codes, [&](const char* code) { return contains(output, code); });
}

}  // namespace heaplight::runners::dotnet
