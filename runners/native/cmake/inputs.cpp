#include "runners/native/cmake/inputs.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <set>

#include "runners/native/builds/dependency_records.h"
#include "runners/storage/memo.h"
#include "runners/storage/paths.h"
#include "runners/storage/text_file.h"
#include "runners/text/words.h"

namespace heaplight::runners::native::cmake {
namespace {

using Targets = std::vector<const Target*>;

Memo choice_for(const TestRequest& request) {
  return {"last-targets", real(request.file), fmt::format("{}", fmt::join(request.launch.build_flags, "\n"))};
}

fs::path objects_folder(const Target& target) { return target.binary_folder / "CMakeFiles" / (target.name + ".dir"); }

void add_ninja_records(const Targets& targets, const fs::path& build, std::set<fs::path>& files) {
  std::set<std::string, std::less<>> folders;
  for (const Target* target : targets) folders.insert(objects_folder(*target).lexically_relative(build));
  const auto is_wanted = [&](std::string_view object) {
    constexpr std::string_view ending = ".dir";
    const std::size_t at = object.find(ending, object.find("CMakeFiles/"));
    return at != std::string_view::npos && folders.contains(object.substr(0, object.find('/', at)));
  };
  for (const std::string& file : ninja_dependencies(read_text(build / ".ninja_deps").value_or(""), is_wanted))
    files.insert(build / file);
}

/// The compiler writes `.d` files, and runs in the target's folder. Before 3.20, CMake scans the sources itself.
void add_make_records(const Target& target, const fs::path& build, std::set<fs::path>& files) {
  std::error_code error;
  for (fs::recursive_directory_iterator entry(objects_folder(target), error), end; !error && entry != end;
       entry.increment(error)) {
    const bool is_from_compiler = entry->path().extension() == ".d";
    if (!is_from_compiler && entry->path().filename() != "depend.make") continue;
    for (const std::string& file : make_dependencies(read_text(*entry).value_or("")))
      files.insert((is_from_compiler ? target.binary_folder : build) / file);
  }
}

std::set<fs::path> files_of(const Targets& targets, const fs::path& build) {
  std::set<fs::path> files;
  const bool is_ninja = is_file(build / "build.ninja");
  if (is_ninja) add_ninja_records(targets, build, files);
  for (const Target* target : targets) {
    if (!is_ninja) add_make_records(*target, build, files);
    files.insert(target->other_sources.begin(), target->other_sources.end());
    for (const CompileGroup& group : target->groups) files.insert(group.sources.begin(), group.sources.end());
  }
  return files;
}

}  // namespace

void remember_choice(const TestRequest& request, const BuildFolder& build, const Executable& executable) {
  choice_for(request).write(
      fmt::format("{}\n{}\n{}\n", build.path().string(), executable.target, executable.configuration));
}

std::vector<fs::path> inputs_of(const TestRequest& request) {
  std::vector<std::string> choice = split(choice_for(request).read().value_or(""), "\n");
  // A configuration may have no name.
  choice.resize(3);
  const fs::path build = choice[0];
  const auto model = build.empty() ? nullptr : read_model(build);
  if (!model) return {};

  std::set<fs::path> files;
  for (const Configuration& configuration : model->configurations) {
    const auto target = std::ranges::find(configuration.targets, choice[1], &Target::name);
    if (configuration.name == choice[2] && target != configuration.targets.end())
      files = files_of(closure_of(*target, configuration), build);
  }
  files.insert(model->list_files.begin(), model->list_files.end());
  for (const char* name : {"CMakePresets.json", "CMakeUserPresets.json"}) files.insert(model->source_folder / name);
  for (const fs::path& file : files_blamed_for(build, choice[1])) files.insert(file);

  // What the build writes changes with every build, and nobody edits it.
  const bool is_out_of_source = !is_within(real(model->source_folder), real(build));
  if (is_out_of_source) std::erase_if(files, [&](const fs::path& file) { return is_within(tidy(file), build); });
  return {files.begin(), files.end()};
}

}  // namespace heaplight::runners::native::cmake
