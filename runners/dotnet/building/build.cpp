#include "runners/dotnet/building/build.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <utility>

#include "runners/dotnet/building/build_errors.h"
#include "runners/dotnet/building/compiler_server.h"
#include "runners/dotnet/building/inputs.h"
#include "runners/dotnet/building/projects.h"
#include "runners/storage/memo.h"
#include "runners/storage/paths.h"
#include "runners/storage/text_file.h"
#include "runners/storage/user_folders.h"

namespace heaplight::runners::dotnet {
namespace {

constexpr std::string_view targets_text =
#include "runners/dotnet/building/heaplight.targets.inc"
    ;

std::string variant_of(const Target& target) {
  return fmt::format("{}\n{}\n{}\n{}\n{}\n{}", target.sdk.program().string(), target.folder.string(),
                     target.configuration, target.framework, target.flags, target.sdk.environment());
}

/// It holds heaplight.targets and the reports of the last build.
fs::path report_home(const Target& target) {
  return cache_folder() / "dotnet" / name_for(target.project, variant_of(target));
}

/// Projects that lie side by side may share a third, so they take turns.
fs::path turn_folder(const Target& target) {
  const fs::path folder = target.project.parent_path();
  return cache_folder() / "dotnet" / name_for(solution_folder_of(folder).value_or(folder.parent_path()), "turn");
}

fs::path use_folder(const Target& target) { return cache_folder() / "dotnet" / name_for(target.project, "use"); }

/// The project of a program of one file is named for it, with or without its extension.
const ProjectReport* own_report(const Target& target, const std::vector<ProjectReport>& reports) {
  const auto own = std::ranges::find_if(reports, [&](const ProjectReport& report) {
    std::error_code ignored;
    return target.is_one_file() ? !fs::exists(report.project, ignored) : is_same(report.project, target.project);
  });
  return own != reports.end() ? &*own : nullptr;
}

fs::path root_of(const Target& target, const std::vector<ProjectReport>& reports) {
  const fs::path folder = target.project.parent_path();
  fs::path solution = solution_folder_of(folder).value_or(folder);
  for (const fs::path& root : folders_from(solution)) {
    const auto is_under = [&](const ProjectReport& report) { return lies_in(report.project, root); };
    if (root.has_relative_path() && std::ranges::all_of(reports, is_under)) return root;
  }
  return solution;
}

/// What is known of a target's last build, and how much of it still holds.
class LastBuild {
 public:
  explicit LastBuild(const Target& target)
      : reports_(read_reports(report_home(target) / "reports")),
        inputs_(find_inputs(reports_)),
        restored_("dotnet-restores", target.project, variant_of(target)),
        built_("dotnet-builds", target.project, variant_of(target)) {
    Files restored{target.sdk.program().parent_path() / "sdk"};
    Files outputs;
    for (const ProjectReport& report : reports_) restored.insert(report.assets);
    own_ = own_report(target, reports_);
    if (own_ != nullptr) {
      for (fs::path& file : entries_of(own_->assembly.parent_path())) {
        if (file.extension() == ".dll" || file.extension() == ".pdb" || file.stem().stem() == own_->assembly.stem() ||
            file.filename() == own_->assembly.stem()) {
          outputs.insert(std::move(file));
        }
      }
    }
    restore_stamp_ = std::string(targets_text) + stamp_of(inputs_.project_files) + stamp_of(restored);
    output_stamp_ = stamp_of(outputs);
    build_stamp_ = restore_stamp_ + stamp_of(inputs_.items) + stamp_of(inputs_.neighbours) + output_stamp_;
  }
  LastBuild(const LastBuild&) = delete;
  LastBuild& operator=(const LastBuild&) = delete;

  /// Null if the build did not get as far.
  [[nodiscard]] const ProjectReport* own() const { return own_; }
  /// The framework that it was told to build, unless it is time to restore again.
  [[nodiscard]] std::optional<std::string> restored_framework() const {
    return inputs_.are_all_known ? restored_.read(restore_stamp_) : std::nullopt;
  }
  [[nodiscard]] bool is_up_to_date() const {
    return own_ != nullptr && inputs_.are_all_known && built_.read(build_stamp_).has_value();
  }

  /// What was saved while the build ran may have come too late for it.
  void remember(const std::string& framework, bool succeeded, fs::file_time_type start) const {
    if (own_ == nullptr || any_changed_since(inputs_.project_files, start)) return;
    restored_.write(framework, restore_stamp_);
    const bool has_changed = any_changed_since(inputs_.items, start) || any_changed_since(inputs_.neighbours, start);
    if (succeeded && !has_changed) built_.write("", build_stamp_);
  }

  [[nodiscard]] Built use(const Target& target, RunHost& host) const {
    if (own_ == nullptr) {
      throw UserError(fmt::format("MSBuild told nothing of {}.", target.project.string()),
                      "Heaplight needs a project in the style of the SDK, which leaves "
                      "CustomBeforeMicrosoftCommonTargets to it.");
    }
    return {*own_, root_of(target, reports_), output_stamp_,
            FolderLock::acquire(use_folder(target), host, FolderLock::Use::shared)};
  }

 private:
  std::vector<ProjectReport> reports_;
  Inputs inputs_;
  Memo restored_;
  Memo built_;
  const ProjectReport* own_ = nullptr;
  std::string restore_stamp_;
  std::string output_stamp_;
  std::string build_stamp_;
};

/// MSBuild would split the value at a comma or a semicolon.
std::string property(std::string_view name, std::string_view value) {
  std::string text = fmt::format("-p:{}=", name);
  for (const char letter : value) {
    const bool is_special = std::string_view(",;%$@'\"").find(letter) != std::string_view::npos;
    text += is_special ? fmt::format("%{:02X}", letter) : std::string(1, letter);
  }
  return text;
}

/// Returns the time of its start, by the clock of the file system, which is coarser than the program's.
fs::file_time_type clear_reports(const Target& target) {
  const fs::path home = report_home(target);
  fs::remove_all(home / "reports");
  make_folder(home / "reports");
  // MSBuild compiles again whenever an import is newer than the assembly, so it is dated long ago.
  const fs::path targets = home / "heaplight.targets";
  write_text(targets, targets_text);
  const fs::file_time_type now = fs::last_write_time(targets);
  fs::last_write_time(targets, now - std::chrono::years(20));
  return now;
}

ToolResult run_msbuild(const Target& target, const std::string& framework, std::vector<std::string> arguments,
                       RunHost& host) {
  arguments.push_back(
      property("CustomBeforeMicrosoftCommonTargets", (report_home(target) / "heaplight.targets").native()));
  if (!framework.empty()) arguments.insert(arguments.end(), {"--framework", framework});
  return run_keeping_compiler_server(target.build_command(arguments), host);
}

}  // namespace

Built build(const Target& target, RunHost& host) {
  const FolderLock turn = FolderLock::acquire(turn_folder(target), host);
  const LastBuild before(target);
  if (before.is_up_to_date()) return before.use(target, host);

  FolderLock::acquire(use_folder(target), host).release();
  host.progress("Building " + target.project.stem().string());
  // Analyzers change no code, and take longer than all else. The SDK runs them in the user's next build.
  std::vector<std::string> arguments{"-p:RunAnalyzers=false"};

  const std::optional<std::string> restored = before.restored_framework();
  const std::string framework = restored ? *restored : framework_to_build(target, host);
  const fs::file_time_type start = clear_reports(target);
  if (restored) arguments.emplace_back("--no-restore");
  ToolResult result = run_msbuild(target, framework, arguments, host);
  if (restored && !result.status.succeeded() && asks_for_restore(result.output)) {
    arguments.pop_back();
    clear_reports(target);
    result = run_msbuild(target, framework, arguments, host);
  }

  const LastBuild after(target);
  after.remember(framework, result.status.succeeded(), start);
  if (!result.status.succeeded()) throw build_error(target.project, result);
  return after.use(target, host);
}

Built find_built(const Target& target, RunHost& host) {
  const FolderLock turn = FolderLock::acquire(turn_folder(target), host);
  if (const LastBuild last(target); last.is_up_to_date()) return last.use(target, host);
  const std::string framework = framework_to_build(target, host);
  clear_reports(target);
  const ToolResult result =
      run_msbuild(target, framework, {"--no-restore", "-t:HeaplightReport", "-v:q", "-clp:NoSummary"}, host);
  if (!result.status.succeeded()) throw build_error(target.project, result);
  Built built = LastBuild(target).use(target, host);
  if (std::error_code ignored; fs::exists(built.report.assembly, ignored)) return built;
  throw UserError(fmt::format("There is no {}.", built.report.assembly.string()), "Leave out --no-build.");
}

std::vector<fs::path> inputs_of(const Target& target) {
  const std::vector<ProjectReport> reports = read_reports(report_home(target) / "reports");
  Inputs inputs = find_inputs(reports);
  inputs.items.merge(inputs.project_files);
  for (const ProjectReport& report : reports) {
    if (std::error_code ignored; fs::exists(report.project, ignored)) inputs.items.insert(report.project.parent_path());
  }
  if (const ProjectReport* own = own_report(target, reports)) {
    inputs.items.insert({own->run_settings, target.folder / "Properties" / "launchSettings.json"});
    for (const fs::path& folder : folders_from(target.folder)) inputs.items.insert(folder / ".runsettings");
  }
  std::vector<fs::path> real_paths;
  for (const fs::path& input : inputs.items) {
    std::error_code error;
    if (fs::path real = fs::canonical(input, error); !error) real_paths.push_back(std::move(real));
  }
  return real_paths;
}

}  // namespace heaplight::runners::dotnet
