#include "runners/go/building/executable.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <sys/file.h>
#include <sys/stat.h>

#include <algorithm>

#include "protocol/error.h"
#include "runners/go/analysis/escape_report.h"
#include "runners/go/analysis/escapes.h"
#include "runners/go/building/go_command.h"
#include "runners/go/building/overlay.h"
#include "runners/storage/folder_lock.h"
#include "runners/storage/old_folders.h"
#include "runners/storage/paths.h"
#include "runners/storage/text_file.h"
#include "runners/storage/user_folders.h"
#include "runners/text/words.h"

// A build folder holds the overlay, the latest executable, which Go looks at to see whether it must link, and under
// versions/ a folder for each executable in use. A run holds a shared lock on its version's folder.

namespace heaplight::runners::go {
namespace {

constexpr std::size_t most_build_folders = 24;

/// Returns whether none is left.
bool remove_unused_versions(const fs::path& build_folder) {
  std::error_code ignored;
  for (const fs::path& version : entries_of(build_folder / "versions")) {
    if (FolderLock::try_acquire(version)) fs::remove_all(version, ignored);
  }
  return entries_of(build_folder / "versions").empty();
}

/// As `go test` and `go run` name it.
std::string executable_name(const Target& target) {
  const Package& package = target.setup.package;
  if (target.scope == Scope::test) return package.folder.filename().string() + ".test";
  return target.is_list_of_files() ? fs::path(target.operands.front()).stem()
                                   : fs::path(package.import_path).filename();
}

ToolResult run_build(const Target& target, const std::vector<std::string>& arguments, const fs::path& output,
                     RunHost& host) {
  // Stamping would run git, and change the executable with each commit.
  Command command = target.scope == Scope::test
                        ? go_command(target.setup, {"test", "-c", "-vet=off", "-buildvcs=false", "-o", output})
                        : go_command(target.setup, {"build", "-buildvcs=false", "-o", output});
  command.arguments.insert(command.arguments.end(), arguments.begin(), arguments.end());
  // Go leaves its temporary files behind when it is stopped.
  command.scratch_folder = unused_path_in(output.parent_path(), "work");
  command.environment["GOTMPDIR"] = command.environment["TMPDIR"] = command.scratch_folder;
  return run_tool(std::move(command), host, ToolOutput::hidden);
}

ToolResult try_build(const Target& target, const std::vector<std::string>& arguments, const fs::path& build_folder,
                     RunHost& host) {
  const fs::path output = build_folder / "trial";
  ToolResult result = run_build(target, arguments, output, host);
  std::error_code ignored;
  fs::remove(output, ignored);
  return result;
}

/// The errors of the instrumented text have other paths and columns, so the user is shown those of their own.
UserError explain(const ToolResult& failure, std::vector<std::string> instrumented, const Target& target,
                  const fs::path& build_folder, RunHost& host) {
  std::vector<std::string> arguments = target.setup.flags;
  arguments.insert(arguments.end(), target.operands.begin(), target.operands.end());
  const fs::path& folder = target.setup.folder;
  if (const ToolResult plain = try_build(target, arguments, build_folder, host); !plain.status.succeeded()) {
    host.build_output(with_absolute_paths(plain.output, folder));
    return {fmt::format("{} does not build: {}", target.name(), reason_for(plain, folder)),
            "Fix that and run again. The build's output has the rest."};
  }

  // The lines of the escape report look just like errors, and come before them.
  std::erase(instrumented, escapes_flag(target.setup));
  const ToolResult quiet = try_build(target, instrumented, build_folder, host);
  const ToolResult told =
      quiet.status.succeeded() ? ToolResult{.status = failure.status, .output = without_report(failure.output)} : quiet;
  if (contains(told.output, " cover: ")) {
    return {fmt::format("Go's coverage tool cannot read the files that Heaplight adds to {}.", target.name()),
            "Leave out -cover, -covermode and -coverpkg, in GOFLAGS too."};
  }
  host.build_output(with_absolute_paths(told.output, folder));
  return {fmt::format("{} builds, but not with Heaplight's agent: {}", target.name(), reason_for(told, folder)),
          "Please report this as a bug, with the build's output and that of `go version`."};
}

Executable lease(const fs::path& latest, const std::string& name) {
  const fs::path build_folder = latest.parent_path();
  remove_unused_versions(build_folder);
  // Go replaces an executable and never writes into one, so a file that has a link here keeps its content.
  struct stat status{};
  stat(latest.c_str(), &status);
  const fs::path version = build_folder / "versions" / std::to_string(status.st_ino);
  make_folder(version);
  Executable executable{version / name, build_folder, Descriptor(open(version.c_str(), O_RDONLY | O_CLOEXEC))};
  flock(executable.lease.get(), LOCK_SH);
  std::error_code error;
  fs::create_hard_link(latest, executable.file, error);
  if (error) fs::copy_file(latest, executable.file, fs::copy_options::skip_existing, error);
  if (!error) return executable;
  throw UserError(fmt::format("Cannot write {}: {}.", executable.file.string(), error.message()),
                  "Make room in the cache folder, or set XDG_CACHE_HOME to another.");
}

}  // namespace

Executable build(const Target& target, RunHost& host) {
  const BuildSetup& setup = target.setup;
  const std::string name = executable_name(target);
  const std::string variant = fmt::format("{}\n{}\n{}", name, setup.toolchain.root.string(), setup.flags);
  const fs::path folder = cache_folder() / "go" / name_for(setup.package.folder, variant);
  const FolderLock lock = FolderLock::acquire(folder, host);
  if (entries_of(folder).empty()) remove_old_folders(folder.parent_path(), most_build_folders, remove_unused_versions);

  host.progress("Building " + target.name());
  const fs::path latest = folder / "latest";
  const std::vector<std::string> arguments = instrumented_arguments(target, folder / "overlay");
  const ToolResult result = run_build(target, arguments, latest, host);
  if (!result.status.succeeded()) throw explain(result, arguments, target, folder, host);
  Executable executable = lease(latest, name);
  if (const std::string rest = keep_escapes(result.output, executable.file); !rest.empty()) host.build_output(rest);
  return executable;
}

}  // namespace heaplight::runners::go
