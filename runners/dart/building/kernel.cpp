#include "runners/dart/building/kernel.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <ranges>

#include "protocol/percent_coding.h"
#include "runners/dart/building/compile_error.h"
#include "runners/process/tool.h"
#include "runners/storage/embedded_file.h"
#include "runners/storage/folder_lock.h"
#include "runners/storage/old_folders.h"
#include "runners/storage/paths.h"
#include "runners/storage/text_file.h"
#include "runners/storage/user_folders.h"
#include "runners/text/words.h"

// A build folder holds the kernel, the compiler's list of what it read, and a suite's agent. It has a stamp of those
// inputs only if the last compilation succeeded. A kernel is replaced and never written into, so a VM keeps its own.

namespace heaplight::runners::dart {
namespace {

constexpr std::array agent_files{
#include "runners/dart/agent.inc"
};

constexpr std::size_t most_build_folders = 48;

bool is_define(const std::string& option) { return option.starts_with("-D") || option.starts_with("--define="); }

/// The VM takes a comma as part of the value, and the compiler as the start of another.
bool is_define_with_comma(const std::string& option) { return is_define(option) && contains(option, ","); }

std::vector<std::string> compiler_options(const Target& target) {
  std::vector<std::string> options;
  for (const std::string& option : target.options) {
    const bool is_shared = is_define(option) || option.starts_with("--enable-experiment=");
    if (is_shared && !is_define_with_comma(option)) options.push_back(option);
  }
  if (!target.packages.config.empty()) options.push_back("--packages=" + target.packages.config.string());
  return options;
}

fs::path build_folder_of(const Target& target) {
  const std::string variant =
      fmt::format("{}\n{}\n{}", target.dart.string(), target.is_suite, compiler_options(target));
  return cache_folder() / "dart/builds" / name_for(target.script, variant);
}

/// Returns its entry point.
fs::path write_agent(const Target& target, const fs::path& folder) {
  const auto write = [&](std::string_view name, std::string_view text) {
    if (read_text(folder / name) != text) write_text(folder / name, text);
  };
  for (const auto& [name, text] : agent_files) write(name, text);
  write("entry.dart", fmt::format("import '{0}' as suite;\nimport 'test_main.dart';\n"
                                  "void main(List<String> words) => serveOrder(suite.main, Uri.parse('{0}'), words);\n",
                                  "file://" + percent_encoded(target.script.native())));
  return folder / "entry.dart";
}

/// The list is "OUTPUT: INPUT INPUT…", with a backslash before a space or backslash in a name.
std::vector<fs::path> sources_read(const fs::path& folder) {
  std::vector<std::string> words(1);
  bool is_escaped = false;
  for (const char letter : read_text(folder / "inputs").value_or("")) {
    if (!is_escaped && (letter == ' ' || letter == '\n')) {
      words.emplace_back();
    } else if (is_escaped || letter != '\\') {
      words.back() += letter;
    }
    is_escaped = !is_escaped && letter == '\\';
  }
  std::vector<fs::path> sources;
  for (const std::string& word : words | std::views::drop(1)) {
    if (word.starts_with('/') && !word.ends_with('/')) sources.emplace_back(word);
  }
  return sources;
}

struct Stamp {
  std::string text;
  fs::file_time_type newest = fs::file_time_type::min();
};

Stamp stamp_of(const Target& target, const fs::path& folder) {
  std::vector<fs::path> files = sources_read(folder);
  // Flutter's `dart` is a script that outlasts the SDK behind it.
  files.insert(files.end(), {target.dart, target.dart.parent_path() / "cache/dart-sdk/version", target.packages.config,
                             folder / "kernel.dill"});
  Stamp stamp;
  for (const fs::path& file : files) {
    std::error_code ignored;
    const fs::file_time_type time = fs::last_write_time(file, ignored);
    stamp.text +=
        fmt::format("{} {} {}\n", time.time_since_epoch().count(), fs::file_size(file, ignored), file.native());
    if (file.parent_path() != folder) stamp.newest = std::max(stamp.newest, time);
  }
  return stamp;
}

void run_compiler(const Target& target, const fs::path& entry, const fs::path& folder, RunHost& host) {
  host.progress("Compiling " + target.script.string());
  std::error_code error;
  fs::remove(folder / "stamp", error);
  Command command{.arguments = {target.dart, "--suppress-analytics", "compile", "kernel", "--no-link-platform",
                                "--verbosity=warning", "--depfile", folder / "inputs.new", "-o", folder / "kernel.new"},
                  .directory = target.home(),
                  .environment = target.environment,
                  .scratch_folder = unused_path_in(folder, "work")};
  command.environment["TMPDIR"] = command.scratch_folder;
  std::ranges::move(compiler_options(target), std::back_inserter(command.arguments));
  command.arguments.push_back(entry);

  const auto start = fs::file_time_type::clock::now();
  const ToolResult result = run_tool(std::move(command), host, ToolOutput::hidden);
  const std::string output = with_absolute_paths(result.output, target);
  if (!output.empty()) host.build_output(output);
  if (!result.status.succeeded()) throw compile_error(output, target, folder);
  fs::rename(folder / "inputs.new", folder / "inputs");
  fs::rename(folder / "kernel.new", folder / "kernel.dill");
  // A file that was saved meanwhile may have been read before that.
  if (const Stamp stamp = stamp_of(target, folder); stamp.newest < start) write_text(folder / "stamp", stamp.text);
}

/// Such code finds files beside the script that the VM was given, and a kernel lies elsewhere.
bool looks_beside_script(const fs::path& source) {
  const std::string text = read_text(source).value_or("");
  return (contains(text, "Platform") && contains(text, ".script")) || contains(text, "spawnUri");
}

fs::path project_of(const Target& target, const std::vector<fs::path>& sources) {
  const Packages& packages = target.packages;
  // The packages of a workspace share the list that is at its root.
  fs::path workspace = packages.config.parent_path().parent_path();
  if (packages.config.parent_path().filename() == ".dart_tool" && lies_in(target.script, workspace)) return workspace;
  fs::path project = target.home();
  if (!packages.config.empty()) return project;
  // Without packages, all that it imports is the user's.
  for (const fs::path& source : sources) {
    while (project.has_relative_path() && !lies_in(source, project)) project = project.parent_path();
  }
  return project;
}

/// A kernel or a JIT snapshot.
bool is_compiled(const fs::path& script) {
  const std::string bytes = read_text(script).value_or("");
  return bytes.starts_with("\x90\xAB\xCD\xEF") || bytes.starts_with("\xDC\xDC\xF6\xF6");
}

}  // namespace

Kernel compile(const Target& target, RunHost& host) {
  if (is_compiled(target.script)) return {.file = target.script, .project = project_of(target, {})};
  if (target.is_suite) require_test_package(target);
  const fs::path folder = build_folder_of(target);
  const FolderLock lock = FolderLock::acquire(folder, host);
  mark_as_used(folder);
  if (std::error_code ignored; fs::is_empty(folder, ignored))
    remove_old_folders(folder.parent_path(), most_build_folders);

  const fs::path entry = target.is_suite ? write_agent(target, folder) : target.script;
  if (read_text(folder / "stamp") != stamp_of(target, folder).text) run_compiler(target, entry, folder, host);
  const std::vector<fs::path> sources = sources_read(folder);
  const bool needs_source = std::ranges::any_of(target.options, is_define_with_comma) ||
                            (!target.is_suite && std::ranges::any_of(sources, looks_beside_script));
  return {needs_source ? entry : folder / "kernel.dill", folder, project_of(target, sources)};
}

std::vector<fs::path> inputs_of(const Target& target) {
  const fs::path folder = build_folder_of(target);
  std::vector<fs::path> inputs = sources_read(folder);
  if (inputs.empty()) return inputs;
  std::error_code ignored;
  // What failed to compile may be a file that was not imported before.
  if (!fs::exists(folder / "stamp", ignored)) inputs.push_back(project_of(target, inputs));
  if (!target.packages.config.empty()) inputs.push_back(target.packages.config);
  for (fs::path& input : inputs) input = fs::weakly_canonical(input, ignored);
  return inputs;
}

Command vm_command(const Target& target, const Kernel& kernel, const fs::path& folder, const Launch& launch) {
  Command command{.arguments = {target.dart},
                  .directory = launch.working_folder.empty() ? folder : launch.working_folder,
                  .environment = target.environment};
  if (!command.directory.empty()) command.environment["PWD"] = command.directory;
  command.arguments.insert(command.arguments.end(), target.options.begin(), target.options.end());
  // A program may resolve a package: URI as it runs.
  if (!target.packages.config.empty()) command.arguments.push_back("--packages=" + target.packages.config.string());
  command.arguments.push_back(kernel.file);
  return command;
}

}  // namespace heaplight::runners::dart
