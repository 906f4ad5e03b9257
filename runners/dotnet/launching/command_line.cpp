#include "runners/dotnet/launching/command_line.h"

#include <fmt/format.h>

#include <algorithm>
#include <span>

#include "protocol/error.h"
#include "protocol/text.h"
#include "runners/dotnet/building/projects.h"
#include "runners/dotnet/launching/executable_kind.h"
#include "runners/process/child.h"
#include "runners/storage/paths.h"
#include "runners/text/words.h"

namespace heaplight::runners::dotnet {
namespace {

using Words = std::span<const std::string>;

bool is_build_option(std::string_view name) {
  return is_one_of(name, {"-c", "--configuration", "-f", "--framework", "-r", "--runtime", "-a", "--arch", "--os", "-v",
                          "--verbosity", "--artifacts-path", "--source", "-p", "/p", "--property", "-property"});
}

bool is_build_switch(std::string_view name) {
  return is_one_of(name, {"--no-restore", "--no-dependencies", "--force", "--disable-build-servers", "--sc",
                          "--self-contained", "--no-self-contained", "--ucr", "--use-current-runtime"});
}

bool is_source_file(const fs::path& file) { return file.extension() == ".cs" && is_file(file); }

fs::path project_at(const fs::path& place) {
  if (is_file(place)) return place;
  const std::vector<fs::path> projects = projects_in(place);
  if (projects.size() == 1) return projects.front();
  throw UserError(projects.empty() ? fmt::format("There is no project at {}.", place.string())
                                   : fmt::format("{} has several projects.", place.string()),
                  "Name one with `dotnet run --project FILE`.");
}

void set_run_option(const std::string& name, const std::string& value, const fs::path& folder, RunCommand& run) {
  if (name == "--project" || name == "--file" || (name == "-p" && value.find('=') == std::string::npos)) {
    run.project = (folder / value).lexically_normal();
  } else if (name == "-lp" || name == "--launch-profile") {
    run.launch_profile = value;
  } else if (name == "-e" || name == "--environment") {
    const std::string variable = value.substr(0, value.find('='));
    run.environment[variable] = value.substr(std::min(variable.size() + 1, value.size()));
  } else if (name.ends_with('p') || name.ends_with("property")) {
    run.build_flags.push_back("-p:" + value);
  } else {
    run.build_flags.insert(run.build_flags.end(), {name, value});
  }
}

/// As in `dotnet run`, a word that is no option of its own is the program's.
RunCommand parse_run(Words words, const fs::path& folder) {
  RunCommand run;
  auto word = words.begin();
  for (; word != words.end() && *word != "--"; ++word) {
    const std::string name = word->substr(0, word->find_first_of("=:"));
    if (is_build_option(name) ||
        is_one_of(name, {"--project", "--file", "-lp", "--launch-profile", "-e", "--environment"})) {
      if (name == *word && word + 1 == words.end()) {
        throw UserError(fmt::format("{} of `dotnet run` has no value.", name), "Give it one.");
      }
      set_run_option(name, name == *word ? *++word : word->substr(name.size() + 1), folder, run);
    } else if (is_build_switch(name)) {
      run.build_flags.push_back(*word);
    } else if (name == "--no-build") {
      run.builds = false;
    } else if (name == "--no-launch-profile") {
      run.uses_launch_profile = false;
    } else if (run.project.empty() && run.arguments.empty() && is_source_file(folder / *word) &&
               projects_in(folder).empty()) {
      run.project = (folder / *word).lexically_normal();
    } else if (!is_one_of(name, {"--interactive", "--tl", "--no-cache"})) {
      run.arguments.push_back(*word);
    }
  }
  if (word != words.end()) run.arguments.insert(run.arguments.end(), word + 1, words.end());
  run.project = project_at(run.project.empty() ? folder : run.project);
  return run;
}

ExecCommand parse_exec(Words words, const fs::path& folder) {
  if (!words.empty() && words.front() == "exec") words = words.subspan(1);
  // Each option of the host has a value.
  while (words.size() > 2 && words.front().starts_with("--")) words = words.subspan(2);
  const std::string first = words.empty() ? "" : words.front();
  if (first.ends_with(".dll") || first.ends_with(".exe")) {
    fs::path assembly = (folder / first).lexically_normal();
    if (is_file(assembly)) return {std::move(assembly)};
    throw UserError(fmt::format("There is no {}.", assembly.string()),
                    "Build it first, or use `heaplight run -- dotnet run`.");
  }
  if (first == "test" || first == "vstest") {
    throw UserError(fmt::format("`dotnet {}` would have its tools profiled, and not your tests.", first),
                    "Use `heaplight test FILE:LINE` for one test, or `heaplight test --all` for each.");
  }
  throw UserError(
      fmt::format("`dotnet{}{}` does not start a program of yours.", first.empty() ? "" : " ", printable(first)),
      "Profile `dotnet run`, `dotnet app.dll` or the program's executable.");
}

ExecutableKind kind_of_program(const std::string& program) {
  const Command command{.arguments = {program}};
  return has_program(command) ? kind_of_executable(find_program(command)) : ExecutableKind::other;
}

}  // namespace

bool is_dotnet_command(const std::vector<std::string>& command) {
  if (command.empty()) return false;
  return fs::path(command.front()).filename() == "dotnet" || kind_of_program(command.front()) != ExecutableKind::other;
}

std::variant<RunCommand, ExecCommand> parse_command(const std::vector<std::string>& command, const fs::path& folder) {
  const std::string& program = command.front();
  if (fs::path(program).filename() == "dotnet") {
    const Words words = Words(command).subspan(1);
    if (!words.empty() && words.front() == "run") return parse_run(words.subspan(1), folder);
    if (!words.empty() && is_source_file(folder / words.front())) {
      std::vector<std::string> with_option{"--file"};
      with_option.insert(with_option.end(), words.begin(), words.end());
      return parse_run(with_option, folder);
    }
    return parse_exec(words, folder);
  }
  if (kind_of_program(program) == ExecutableKind::native_aot) {
    throw UserError(fmt::format("{} was compiled with Native AOT, whose runtime takes no profiler.", program),
                    "Profile `dotnet run -c Release` of its project, or publish it with -p:PublishAot=false.");
  }
  return ExecCommand{fs::canonical(find_program({.arguments = {program}}))};
}

}  // namespace heaplight::runners::dotnet
