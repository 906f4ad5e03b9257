#include "daemon/workspace/settings/launches.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <utility>

#include "daemon/workspace/settings/quantities.h"
#include "daemon/workspace/settings/selector.h"
#include "protocol/error.h"
#include "protocol/text.h"

namespace heaplight::workspace {
namespace {

namespace fs = std::filesystem;
using Kind = Setting::Kind;
using runners::CustomBuild;
using runners::Launch;

/// One `[[test]]` or `[[program]]`.
struct Entry {
  Selector selector;
  LaunchChoice choice;
  std::optional<CustomBuild> build;
  const Setting* working_folder = nullptr;
  std::uint64_t sample_bytes = 0;
};

CustomBuild read_build(const Setting& table) {
  table.allow_only(std::to_array<std::string_view>({"command", "executable", "folder"}));
  const Setting* executable = table.find("executable");
  if (executable == nullptr) {
    table.reject(fmt::format("`{}` names no executable.", table.name), R"(Add one, as executable = "out/tests".)");
  }
  CustomBuild build{.folder = table.file.parent_path(), .executable = executable->path()};
  if (const Setting* folder = table.find("folder")) build.folder = folder->path();
  if (const Setting* command = table.find("command")) {
    if (command->kind == Kind::list) build.command = command->texts(true);
    if (build.command.empty() || build.command.front().empty()) {
      command->reject_value("a program and its arguments, which no shell reads", R"(["make", "tests"])");
    }
  }
  return build;
}

std::vector<std::string> read_environment(const Setting& table) {
  constexpr std::string_view example = R"({ NAME = "value" })";
  if (table.kind != Kind::table) table.reject_value("a table of variables", example);
  std::vector<std::string> variables;
  for (const Setting& variable : table.children) {
    variables.push_back(variable.key + '=' + variable.value);
    const bool is_scalar = variable.kind == Kind::text || variable.kind == Kind::number || variable.kind == Kind::flag;
    if (!is_scalar || variables.back().find('\0') != std::string::npos) variable.reject_value("a string", example);
    if (variable.key.empty() || variable.key.find('=') != std::string::npos) {
      variable.reject(fmt::format("`{}` cannot be a variable's name.", printable(variable.key)),
                      fmt::format("Write it as {}.", example));
    }
  }
  return variables;
}

std::uint64_t read_sample_bytes(const Setting& sample) {
  const std::int64_t bytes = parse_bytes(sample.value).value_or(-1);
  if (bytes < 0 || bytes > most_sample_bytes) {
    sample.reject_value("a size of at most 1 GiB", R"(4096 or "512 KiB", or 1 to record every allocation)");
  }
  return std::max<std::int64_t>(bytes, 1);
}

Entry read_entry(const Setting& table) {
  table.allow_only(std::to_array<std::string_view>({"name", "file", "arguments", "environment", "working_folder",
                                                    "timeout", "build_flags", "warm_up", "sample", "trace", "build"}));
  Entry entry{.selector = Selector::read(table), .working_folder = table.find("working_folder")};
  LaunchChoice& choice = entry.choice;
  if (const Setting* arguments = table.find("arguments")) choice.arguments = arguments->texts(true);
  if (const Setting* environment = table.find("environment")) choice.environment = read_environment(*environment);
  if (entry.working_folder != nullptr) choice.working_folder = entry.working_folder->path();
  if (const Setting* timeout = table.find("timeout")) {
    choice.timeout_ms = parse_duration_ms(timeout->value);
    if (!choice.timeout_ms) timeout->reject_value("a duration", R"("500 ms", "30 s" or "2 min", or 0 for none)");
  }
  if (const Setting* flags = table.find("build_flags")) choice.build_flags = flags->texts();
  if (const Setting* warm_up = table.find("warm_up")) {
    choice.warm_up = warm_up->flag();
    if (table.key == "program") warm_up->reject("A program cannot run twice in one process.", "Remove `warm_up`.");
  }
  if (const Setting* trace = table.find("trace")) choice.traced_types = trace->texts();
  if (const Setting* sample = table.find("sample")) entry.sample_bytes = read_sample_bytes(*sample);
  if (const Setting* build = table.find("build")) entry.build = read_build(*build);
  return entry;
}

std::vector<Entry> read_entries(const Setting& root, std::string_view heading) {
  std::vector<Entry> entries;
  for (const Setting& table : root.entries(heading)) entries.push_back(read_entry(table));
  return entries;
}

void apply(const LaunchChoice& choice, Launch& launch) {
  if (choice.arguments) launch.arguments = *choice.arguments;
  for (const std::string& variable : choice.environment) {
    const std::size_t sign = variable.find('=');
    if (sign == 0 || sign == std::string::npos) {
      throw UserError(fmt::format("`{}` sets no variable.", printable(variable)), "Write it as NAME=VALUE.");
    }
    launch.environment[variable.substr(0, sign)] = variable.substr(sign + 1);
  }
  if (choice.working_folder) {
    launch.working_folder = choice.working_folder->empty() ? "" : fs::absolute(*choice.working_folder);
  }
  if (choice.timeout_ms) launch.timeout = std::chrono::milliseconds(std::max<std::int64_t>(*choice.timeout_ms, 0));
  if (choice.build_flags) launch.build_flags = *choice.build_flags;
  if (choice.warm_up) launch.warm_up = *choice.warm_up;
  for (const std::string& type : choice.traced_types) {
    if (std::ranges::count(launch.traced_types, type) == 0) launch.traced_types.push_back(type);
  }
  launch.editor_settings = choice.editor_settings;
}

/// That of the last entry that has one; 0 if none does.
std::uint64_t sample_bytes_of(const std::vector<const Entry*>& entries) {
  std::uint64_t bytes = 0;
  for (const Entry* entry : entries) {
    if (entry->sample_bytes != 0) bytes = entry->sample_bytes;
  }
  return bytes;
}

/// `is_built` says that a build comes first, which may be what makes a configured working folder.
Launch combine(Launch launch, const std::vector<const Entry*>& entries, const LaunchChoice& choice, bool is_built) {
  const Setting* folder_setting = nullptr;
  for (const Entry* entry : entries) {
    apply(entry->choice, launch);
    if (entry->build && is_built) launch.custom_build = entry->build;
    if (entry->working_folder != nullptr) folder_setting = entry->working_folder;
  }
  apply(choice, launch);
  std::error_code ignored;
  if (launch.working_folder.empty() || fs::is_directory(launch.working_folder, ignored)) return launch;
  const std::string fault = fmt::format("There is no folder {} to work in.", launch.working_folder.string());
  constexpr const char* remedy = "Create it, or correct the path.";
  if (choice.working_folder || folder_setting == nullptr) throw UserError(fault, remedy);
  if (!is_built || !launch.custom_build) folder_setting->reject(fault, remedy);
  return launch;
}

}  // namespace

runners::TestRequest configured(runners::TestRequest request, const LaunchChoice& choice) {
  const std::optional<fs::path> file = settings_at_or_above(request.file.parent_path());
  if (!file) {
    request.launch = combine({}, {}, choice, true);
    return request;
  }
  const std::string_view heading = request.is_program ? "program" : "test";
  const Setting root = read_setting_tree(*file, std::to_array<std::string_view>({"build", heading}));
  Launch launch{.settings_folder = file->parent_path()};
  if (const Setting* build = root.find("build")) launch.custom_build = read_build(*build);
  const std::vector<Entry> entries = read_entries(root, heading);
  const std::vector<const Entry*> fitting = entries_for(entries, request.name, request.file);
  request.launch = combine(std::move(launch), fitting, choice, true);
  if (request.sample_bytes == 0) request.sample_bytes = sample_bytes_of(fitting);
  return request;
}

runners::ProgramRequest program_request(std::vector<std::string> command, const LaunchChoice& choice) {
  std::error_code ignored;
  const std::optional<fs::path> file = settings_at_or_above(fs::current_path(ignored));
  const Setting root = file ? read_setting_tree(*file, std::to_array<std::string_view>({"program"})) : Setting();
  const std::vector<Entry> entries = read_entries(root, "program");

  const fs::path program = command.front();
  const fs::path program_file = program.has_parent_path() ? project_path(program) : program;
  // An interpreter's name says little, so an entry may name the whole command, as in `dotnet app.dll`.
  const std::string whole_command = fmt::format("{}", fmt::join(command, " "));
  const bool is_named_whole =
      std::ranges::any_of(entries, [&](const Entry& entry) { return entry.selector.name == whole_command; });
  const std::string name = is_named_whole ? whole_command : program.filename().string();

  const std::vector<const Entry*> fitting = entries_for(entries, name, program_file);
  Launch launch = combine({.settings_folder = file ? file->parent_path() : ""}, fitting, choice, false);
  if (command.size() == 1 || is_named_whole) std::ranges::move(launch.arguments, std::back_inserter(command));
  launch.arguments.clear();
  // The user spelled the path from here, not from where the program is to work.
  if (!launch.working_folder.empty()) command.front() = program_file;
  return {.command = std::move(command), .sample_bytes = sample_bytes_of(fitting), .launch = std::move(launch)};
}

}  // namespace heaplight::workspace
