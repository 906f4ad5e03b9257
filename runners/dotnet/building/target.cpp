#include "runners/dotnet/building/target.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <charconv>
#include <nlohmann/json.hpp>
#include <tuple>

#include "protocol/text.h"
#include "runners/dotnet/building/build_errors.h"
#include "runners/dotnet/building/diagnostic_ports.h"
#include "runners/dotnet/building/projects.h"
#include "runners/not_in_build.h"
#include "runners/storage/remembered_builds.h"
#include "runners/storage/text_file.h"
#include "runners/text/words.h"

namespace heaplight::runners::dotnet {
namespace {

namespace fs = std::filesystem;

struct Choices {
  std::vector<std::string> configurations;
  std::vector<std::string> frameworks;
};

bool is_framework(std::string_view word) {
  return word.starts_with("net") && word.find_first_of("0123456789") != std::string_view::npos;
}

/// A choice is "Debug", "net8.0" or "Debug/net8.0".
void apply_choice(std::string_view choice, Target& target) {
  for (std::string& word : split(choice, "/")) {
    // MSBuild ignores their case, but the folders that it names for them do not.
    for (const char* usual : {"Debug", "Release"}) {
      if (ascii_lowercase(word) == ascii_lowercase(usual)) word = usual;
    }
    (is_framework(word) ? target.framework : target.configuration) = word;
  }
}

Choices choices_of(const Target& target, RunHost& host) {
  const ToolResult result =
      run_tool(target.build_command({"--no-restore", "--getProperty:Configurations,TargetFramework,TargetFrameworks"}),
               host, ToolOutput::hidden);
  const std::size_t start = std::min(result.output.find('{'), result.output.size());
  const auto answer = nlohmann::json::parse(result.output.substr(start), nullptr, false);
  if (!result.status.succeeded() || !answer.contains("Properties")) throw build_error(target.project, result);
  const auto words = [&](const char* name) { return split(answer["Properties"].value(name, ""), "; \r\n\t"); };
  const std::vector<std::string> several = words("TargetFrameworks");
  return {words("Configurations"), several.empty() ? words("TargetFramework") : several};
}

/// 0 unless it is of .NET or .NET Core.
int major_version_of(std::string_view framework) {
  if (!contains(framework, ".") || framework.starts_with("netstandard")) return 0;
  framework.remove_prefix(std::min(framework.find_first_of("0123456789"), framework.size()));
  int version = 0;
  std::from_chars(framework.data(), framework.data() + framework.size(), version);
  return version;
}

}  // namespace

Command Target::build_command(const std::vector<std::string>& arguments) const {
  std::vector<std::string> all{"build", project};
  if (!configuration.empty()) all.insert(all.end(), {"--configuration", configuration});
  all.insert(all.end(), arguments.begin(), arguments.end());
  all.insert(all.end(), flags.begin(), flags.end());
  Command command = without_diagnostic_ports(sdk.command(std::move(all), folder));
  command.environment["DOTNET_NOLOGO"] = "1";
  command.environment["MSBUILDTERMINALLOGGER"] = "off";
  // A node that stayed from one of the user's builds would be out of reach of a stop.
  command.environment["MSBUILDDISABLENODEREUSE"] = "1";
  command.environment["DOTNET_CLI_USE_MSBUILD_SERVER"] = "0";
  // Another profiler is an error of the launch, and no business of the build's.
  command.environment["CORECLR_ENABLE_PROFILING"] = std::nullopt;
  return command;
}

void Target::add_flags(std::span<const std::string> more) {
  for (std::size_t index = 0; index < more.size(); ++index) {
    const std::string& flag = more[index];
    const std::string name = flag.substr(0, flag.find_first_of("=: "));
    const bool is_configuration = name == "-c" || name == "--configuration";
    const bool has_value = name != flag || index + 1 < more.size();
    if (has_value && (is_configuration || name == "-f" || name == "--framework")) {
      (is_configuration ? configuration : framework) = name != flag ? flag.substr(name.size() + 1) : more[++index];
    } else {
      flags.push_back(flag);
    }
  }
}

Target target_of(const TestRequest& request) {
  const std::optional<fs::path> project = project_of(request.file);
  if (!project && !request.is_program) {
    throw NotInBuild(fmt::format("{} is in no project: no .csproj is in its folder or above.", request.file.string()),
                     "Move it into a test project. `dotnet new xunit` makes one.");
  }
  Target target{
      .sdk = Sdk(request.launch.environment), .project = project.value_or(request.file), .configuration = "Release"};
  target.folder = target.project.parent_path();
  const std::vector<std::string> remembered = RememberedBuilds(target.project).labels();
  if (!request.choose_build && !remembered.empty()) apply_choice(remembered.front(), target);
  target.add_flags(request.launch.build_flags);
  apply_choice(request.build, target);
  return target;
}

void remember_choice(const TestRequest& request, const Target& target, RunHost& host) {
  const RememberedBuilds remembered(target.project);
  if (request.choose_build) remembered.clear();
  if (request.build.empty()) return;
  Target chosen = target;
  chosen.configuration = chosen.framework = "";
  const std::vector<std::string> earlier = remembered.labels();
  if (!earlier.empty()) apply_choice(earlier.front(), chosen);
  apply_choice(request.build, chosen);
  const std::string label = fmt::format("{}/{}", chosen.configuration, chosen.framework);
  if (!earlier.empty() && earlier.front() == label) return;

  std::vector<std::string> unusual = split(request.build, "/");
  std::erase_if(unusual, [](const std::string& word) {
    return ascii_lowercase(word) == "debug" || ascii_lowercase(word) == "release";
  });
  const Choices choices = unusual.empty() ? Choices() : choices_of(target, host);
  for (const std::string& word : unusual) {
    if (std::ranges::count(is_framework(word) ? choices.frameworks : choices.configurations, word) > 0) continue;
    throw UserError(fmt::format("{} has no configuration or framework named {}.", target.project.filename().string(),
                                printable(word)),
                    fmt::format("Give --build a configuration ({}), a framework ({}), or both with a / between.",
                                fmt::join(choices.configurations, ", "), fmt::join(choices.frameworks, ", ")));
  }
  remembered.add(label, host);
}

std::string framework_to_build(const Target& target, RunHost& host) {
  if (!target.framework.empty() || target.is_one_file()) return target.framework;
  // Most projects say so plainly, which saves an evaluation.
  const std::string text = decode_text(read_text(target.project).value_or(""));
  if (contains(text, "<TargetFramework>net") && !contains(text, "<TargetFrameworks")) return {};
  const std::vector<std::string> frameworks = choices_of(target, host).frameworks;
  if (frameworks.empty()) return {};
  const std::string best = best_framework(frameworks, target.sdk.runtime_versions());
  if (!best.empty()) return best;
  throw NotInBuild(fmt::format("{} is for {}, which cannot run here.", target.project.filename().string(),
                               fmt::join(frameworks, " and ")),
                   "Add a framework such as net8.0 to its TargetFrameworks.");
}

std::string best_framework(const std::vector<std::string>& frameworks, const std::vector<int>& runtime_versions) {
  const auto rank = [&](const std::string& framework) {
    const int version = major_version_of(framework);
    const bool is_for_one_platform = contains(framework, "-");
    return std::tuple(version > 0, !is_for_one_platform, std::ranges::count(runtime_versions, version) > 0, version);
  };
  const auto best = std::ranges::max_element(frameworks, {}, rank);
  return best != frameworks.end() && major_version_of(*best) > 0 ? *best : "";
}

}  // namespace heaplight::runners::dotnet
