#include "runners/dotnet/building/inputs.h"

#include <fmt/format.h>
#include <sys/stat.h>

#include <algorithm>
#include <boost/algorithm/string/replace.hpp>
#include <iterator>

#include "protocol/text.h"
#include "runners/dotnet/building/projects.h"
#include "runners/storage/paths.h"
#include "runners/storage/text_file.h"
#include "runners/text/words.h"

namespace heaplight::runners::dotnet {
namespace {

/// Whether it bears on every project at or below its folder.
bool is_shared_setting(const fs::path& file) {
  const std::string name = ascii_lowercase(file.filename().native());
  return name.ends_with(".props") || name.ends_with(".targets") || name == "global.json" || name == "nuget.config" ||
         name == "directory.build.rsp" || name == "packages.lock.json";
}

/// What runs leave in a project's folder, and what only says how to run. A project can still name it as an item.
bool is_no_input(const fs::path& file) {
  const fs::path extension = file.extension();
  return extension == ".run" || extension == ".log" || extension == ".runsettings" ||
         file.filename() == "heaplight.toml" || file.filename() == "launchSettings.json" ||
         file.filename().native().starts_with('.');
}

/// The `Project` of each `Import` element, but for those of an SDK.
std::vector<std::string> imports_in(std::string_view text) {
  std::vector<std::string> imports;
  for (std::size_t at = 0; (at = text.find("<Import", at)) != std::string_view::npos; ++at) {
    const std::string_view element = text.substr(at, text.find("/>", at) - at);
    const std::size_t open = element.find_first_of("\"'", element.find("Project="));
    if (element.starts_with("<ImportGroup") || open == std::string_view::npos || contains(element, "Sdk=")) continue;
    imports.emplace_back(element.substr(open + 1, element.find(element[open], open + 1) - open - 1));
  }
  return imports;
}

void add_project_file(const fs::path& file, const fs::path& project, Inputs& inputs) {
  for (std::vector<fs::path> files{file}; !files.empty();) {
    const fs::path importer = std::move(files.back());
    files.pop_back();
    if (!inputs.project_files.insert(importer).second) continue;
    for (std::string import : imports_in(decode_text(read_text(importer).value_or("")))) {
      // What lies above is taken in anyway.
      if (contains(import, "OfFileAbove(")) continue;
      boost::replace_all(import, "\\", "/");
      boost::replace_all(import, "$(MSBuildThisFileDirectory)", (importer.parent_path() / "").native());
      boost::replace_all(import, "$(MSBuildProjectDirectory)", project.parent_path().native());
      inputs.are_all_known &= import.find_first_of("$*;") == std::string::npos;
      files.push_back((importer.parent_path() / import).lexically_normal());
    }
  }
}

}  // namespace

Inputs find_inputs(std::span<const ProjectReport> reports) {
  Inputs inputs;
  Files folders_above;
  for (const ProjectReport& report : reports) {
    add_project_file(report.project, report.project, inputs);
    for (const fs::path& folder : folders_from(report.project.parent_path())) {
      if (!folders_above.insert(folder).second) continue;
      for (const fs::path& entry : entries_of(folder)) {
        if (is_shared_setting(entry)) add_project_file(entry, report.project, inputs);
      }
    }
    inputs.items.insert(report.sources.begin(), report.sources.end());
    inputs.items.insert(report.other_files.begin(), report.other_files.end());
    // A program of one file has a project only in name, in a folder that may hold anything.
    if (std::error_code ignored; !fs::exists(report.project, ignored)) {
      inputs.are_all_known = false;
      continue;
    }
    for (const fs::path& file : files_under(report.project.parent_path())) {
      if (!is_no_input(file)) inputs.neighbours.insert(file);
    }
  }
  // A wildcard may reach out of its project's folder.
  Files linked_folders;
  for (const fs::path& item : inputs.items) {
    if (item.extension() == ".cs" && !inputs.neighbours.contains(item)) linked_folders.insert(item.parent_path());
  }
  for (const fs::path& folder : linked_folders) {
    std::ranges::copy_if(entries_of(folder), std::inserter(inputs.neighbours, inputs.neighbours.end()),
                         [](const fs::path& file) { return file.extension() == ".cs"; });
  }
  return inputs;
}

std::string stamp_of(const Files& files) {
  std::string stamp;
  for (const fs::path& file : files) {
    struct stat status{};
    if (stat(file.c_str(), &status) != 0) continue;
    stamp += fmt::format("{} {} {}.{}\n", file.native(), status.st_size, status.st_mtim.tv_sec, status.st_mtim.tv_nsec);
  }
  return stamp;
}

bool any_changed_since(const Files& files, fs::file_time_type time) {
  return std::ranges::any_of(files, [&](const fs::path& file) {
    std::error_code error;
    return fs::last_write_time(file, error) >= time && !error;
  });
}

}  // namespace heaplight::runners::dotnet
