#include "runners/native/builds/custom_build.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <set>

#include "runners/native/builds/build_step.h"
#include "runners/native/builds/build_systems.h"
#include "runners/native/source/lexer.h"
#include "runners/native/symbols/elf_file.h"
#include "runners/native/symbols/source_files.h"
#include "runners/storage/folder_lock.h"
#include "runners/storage/paths.h"
#include "runners/storage/text_file.h"

namespace heaplight::runners::native {
namespace {

using Files = std::set<fs::path>;

Command command_for(const Launch& launch) {
  const CustomBuild& build = launch.custom_build.value();
  // Compilers record the folder as it is spelled, and the project's root is a real path.
  Command command{.arguments = build.command, .directory = real(build.folder)};
  command.arguments.insert(command.arguments.end(), launch.build_flags.begin(), launch.build_flags.end());
  try {
    find_program(command);
  } catch (const UserError& error) {
    throw UserError(
        fmt::format("The build command cannot start. {}", error.what()),
        error.next_step() + " The command is in heaplight.toml, as a list with one item for each argument.");
  }
  return command;
}

void check_executable(const CustomBuild& build) {
  if (is_file(build.executable)) return;
  const std::string name = build.executable;
  if (build.command.empty()) {
    throw UserError(fmt::format("There is no executable {}.", name),
                    "Build it, or give the build a `command` in heaplight.toml.");
  }
  throw UserError(fmt::format("`{}` succeeded, but did not make {}.", fmt::join(build.command, " "), name),
                  "Correct the build's `executable` in heaplight.toml, or name its target in the `command`.");
}

std::vector<Note> notes_on(const Launch& launch, const BuildLayout& layout) {
  const CustomBuild& build = launch.custom_build.value();
  std::vector<Note> notes;
  if (build.command.empty() && !launch.build_flags.empty()) {
    notes.push_back({Notes::Level::warning,
                     {"The build flags were not used, since the build has no command.",
                      "Give the build a `command` in heaplight.toml."}});
  }
  // A script that starts the real executable has none to give.
  if (ElfFile::open(build.executable) && !has_debug_information(build.executable)) {
    notes.push_back({Notes::Level::warning,
                     {fmt::format("The build gives {} no debug information.", build.executable.filename().string()),
                      layout.how_to_add_debug_information}});
  }
  return notes;
}

/// The folders of `files`, and those above them, as far as they are in the project.
Files folders_of(const Files& files, const fs::path& project) {
  Files folders = {project};
  for (const fs::path& file : files) {
    for (fs::path folder = file.parent_path(); is_within(folder, project) && folders.insert(folder).second;)
      folder = folder.parent_path();
  }
  return folders;
}

/// Debug information leaves out a header that holds only macros or declarations. The compiler's -I options are not
/// known, so a header is sought wherever the project has sources.
void add_included_files(Files& files, const fs::path& project) {
  Files folders = folders_of(files, project);
  for (const fs::path& folder : Files(folders)) {
    if (std::error_code ignored; fs::is_directory(folder / "include", ignored)) folders.insert(folder / "include");
  }
  std::set<std::string> sought;
  std::vector<fs::path> unread(files.begin(), files.end());
  const auto add = [&](const fs::path& file) {
    if (!is_file(file)) return false;
    if (files.insert(real(file)).second) unread.push_back(real(file));
    return true;
  };
  while (!unread.empty()) {
    const fs::path file = std::move(unread.back());
    unread.pop_back();
    if (!is_within(file, project)) continue;
    for (const Token& token : tokenize(read_text(file).value_or(""))) {
      if (token.kind != Token::Kind::include || add(file.parent_path() / token.text)) continue;
      if (!sought.insert(token.text).second) continue;
      for (const fs::path& folder : folders) add(folder / token.text);
    }
  }
}

}  // namespace

void build_custom(const TestRequest& request, RunHost& host, const std::function<bool(const BuiltProgram&)>& take) {
  const RequestTime requested = RequestTime::clock::now();
  const CustomBuild& build = request.launch.custom_build.value();
  if (std::error_code ignored; !fs::is_directory(build.folder, ignored)) {
    throw UserError(fmt::format("The build's folder {} does not exist.", build.folder.string()),
                    "Create it, or correct the build's `folder` in heaplight.toml.");
  }
  const auto lock = std::make_shared<FolderLock>(FolderLock::acquire(build.folder, host));
  const std::string target = build.executable.filename();
  if (!build.command.empty()) run_build(command_for(request.launch), target, requested, host);
  check_executable(build);

  const BuildLayout layout = layout_of(request.launch);
  host.progress("Looking for " + request.name);
  take({{layout.project, layout.folder, layout.configuration, "", target, false, lock},
        {target, layout.invocations.front().command.arguments.front(), layout.invocations},
        notes_on(request.launch, layout)});
}

std::vector<fs::path> custom_build_inputs(const TestRequest& request) {
  const CustomBuild& build = request.launch.custom_build.value();
  if (build.command.empty()) return {build.executable};

  const BuildLayout layout = layout_of(request.launch);
  Files files = {real(request.file)};
  for (const std::string& file : source_files_of(build.executable)) {
    if (const fs::path found = locate_source(file, layout.project); found.is_absolute()) files.insert(real(found));
  }
  for (const fs::path& file : files_blamed_for(build.folder, build.executable.filename())) files.insert(real(file));
  add_included_files(files, layout.project);

  Files folders = folders_of(files, layout.project);
  folders.insert(real(build.folder));
  for (const fs::path& folder : folders) {
    for (const fs::path& file : build_files_in(folder)) files.insert(file);
  }
  if (!is_within(layout.project, layout.folder))
    std::erase_if(files, [&](const fs::path& file) { return is_within(file, layout.folder); });
  return {files.begin(), files.end()};
}

}  // namespace heaplight::runners::native
