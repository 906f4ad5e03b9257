#include "runners/dotnet/launching/launch_settings.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <boost/algorithm/string/replace.hpp>
#include <nlohmann/json.hpp>
#include <optional>

#include "protocol/error.h"
#include "protocol/nesting.h"
#include "protocol/text.h"
#include "runners/storage/text_file.h"

namespace heaplight::runners::dotnet {
namespace {

namespace fs = std::filesystem;
using nlohmann::ordered_json;

/// The index of the last character of the string or comment that starts at `start`, or `start` if none does.
std::size_t end_of_string_or_comment(std::string_view text, std::size_t start) {
  const std::string_view rest = text.substr(start);
  if (rest.starts_with("//")) return std::min(text.find('\n', start), text.size());
  if (rest.starts_with("/*")) return std::min(text.find("*/", start + 2), text.size()) + 1;
  if (!rest.starts_with('"')) return start;
  std::size_t end = start + 1;
  while (end < text.size() && text[end] != '"') end += text[end] == '\\' ? 2 : 1;
  return end;
}

/// .NET allows them.
std::string without_trailing_commas(std::string text) {
  std::size_t comma = std::string::npos;
  for (std::size_t index = 0; index < text.size(); index = end_of_string_or_comment(text, index) + 1) {
    const char letter = text[index];
    if ((letter == '}' || letter == ']') && comma != std::string::npos) text[comma] = ' ';
    if (std::string_view(" \t\n/").find(letter) == std::string_view::npos)
      comma = letter == ',' ? index : std::string::npos;
  }
  return text;
}

ordered_json profiles_in(const fs::path& file) {
  const std::string text = without_trailing_commas(valid_utf8(decode_text(read_text(file).value_or(""))));
  if (text.find_first_not_of(" \t\n") == std::string::npos) return ordered_json::object();
  try {
    const ordered_json settings = ordered_json::parse(json_unless_too_deep(text), nullptr, true, true);
    const auto profiles = settings.find("profiles");
    return profiles != settings.end() && profiles->is_object() ? *profiles : ordered_json::object();
  } catch (const ordered_json::parse_error& error) {
    const std::string_view before = std::string_view(text).substr(0, error.byte);
    throw UserError(fmt::format("{}:{}: this is not JSON.", file.string(), std::ranges::count(before, '\n') + 1),
                    "Correct the file. `dotnet run --no-launch-profile` does without it.");
  }
}

std::string setting_of(const ordered_json& profile, const char* key) {
  const auto value = profile.find(key);
  return value != profile.end() && value->is_string() ? value->get<std::string>() : "";
}

LaunchProfile read_profile(const std::string& name, const ordered_json& profile, const fs::path& folder) {
  LaunchProfile read{.arguments = split_arguments(setting_of(profile, "commandLineArgs"))};
  read.environment["DOTNET_LAUNCH_PROFILE"] = name;
  if (std::string urls = setting_of(profile, "applicationUrl"); !urls.empty()) {
    read.environment["ASPNETCORE_URLS"] = std::move(urls);
  }
  if (const auto variables = profile.find("environmentVariables");
      variables != profile.end() && variables->is_object()) {
    for (const auto& [variable, value] : variables->items()) {
      if (!value.is_null()) read.environment[variable] = value.is_string() ? value.get<std::string>() : value.dump();
    }
  }
  if (std::string working_folder = setting_of(profile, "workingDirectory"); !working_folder.empty()) {
    boost::replace_all(working_folder, "\\", "/");
    boost::replace_all(working_folder, "$(ProjectDir)", (folder / "").native());
    read.working_folder = (folder / working_folder).lexically_normal();
  }
  return read;
}

}  // namespace

LaunchProfile read_launch_profile(const fs::path& project, const std::string& name) {
  const fs::path folder = project.parent_path();
  fs::path file = folder / "Properties" / "launchSettings.json";
  const fs::path flat_file = fs::path(project).replace_extension(".run.json");
  if (std::error_code ignored; !fs::exists(file, ignored) && fs::exists(flat_file, ignored)) file = flat_file;

  const ordered_json profiles = profiles_in(file);
  std::vector<std::string> usable;
  for (const auto& [own_name, profile] : profiles.items()) {
    if (setting_of(profile, "commandName") != "Project") continue;
    if (name.empty() || ascii_lowercase(name) == ascii_lowercase(own_name))
      return read_profile(own_name, profile, folder);
    usable.push_back(printable(own_name));
  }
  if (name.empty()) return {};
  throw UserError(
      fmt::format("{} has no profile named {} that starts the project.", file.string(), printable(name)),
      usable.empty() ? "Add one whose commandName is Project." : fmt::format("Choose {}.", fmt::join(usable, " or ")));
}

std::vector<std::string> split_arguments(std::string_view line) {
  std::vector<std::string> arguments;
  bool is_quoted = false;
  bool is_in_argument = false;
  for (std::size_t index = 0; index < line.size(); ++index) {
    if (!is_quoted && (line[index] == ' ' || line[index] == '\t')) {
      is_in_argument = false;
      continue;
    }
    if (!std::exchange(is_in_argument, true)) arguments.emplace_back();
    std::string& argument = arguments.back();
    const std::size_t backslashes = std::min(line.find_first_not_of('\\', index), line.size()) - index;
    if (!line.substr(index + backslashes).starts_with('"')) {
      argument += line[index];
      continue;
    }
    argument.append(backslashes / 2, '\\');
    index += backslashes;
    if (backslashes % 2 == 1) {
      argument += '"';
    } else if (is_quoted && line.substr(index + 1).starts_with('"')) {
      argument += line[++index];
    } else {
      is_quoted = !is_quoted;
    }
  }
  return arguments;
}

}  // namespace heaplight::runners::dotnet
