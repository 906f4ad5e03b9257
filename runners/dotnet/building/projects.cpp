#include "runners/dotnet/building/projects.h"

#include <algorithm>
#include <string>

#include "protocol/text.h"
#include "runners/storage/paths.h"
#include "runners/storage/text_file.h"
#include "runners/text/words.h"

namespace heaplight::runners::dotnet {
namespace {

bool is_project(const fs::path& file) {
  const fs::path extension = file.extension();
  return extension == ".csproj" || extension == ".fsproj" || extension == ".vbproj";
}

bool is_solution_top(const fs::path& entry) {
  return entry.extension() == ".sln" || entry.extension() == ".slnx" || entry.filename() == ".git";
}

bool is_passed_over(const std::string& name) {
  return name.starts_with('.') || name == "bin" || name == "obj" || name == "node_modules" || name == "TestResults";
}

/// By its name, or by a wildcard in its folder.
bool links_to(const fs::path& project, const fs::path& source) {
  std::string text = decode_text(read_text(project).value_or(""));
  std::ranges::replace(text, '\\', '/');
  const fs::path relative = source.lexically_relative(project.parent_path());
  const std::string folder = relative.parent_path();
  return contains(text, relative.string() + '"') || (!folder.empty() && contains(text, folder + "/*"));
}

}  // namespace

std::vector<fs::path> files_under(const fs::path& folder) {
  std::vector<fs::path> files;
  std::error_code error;
  fs::recursive_directory_iterator entry(folder, fs::directory_options::skip_permission_denied, error);
  for (const fs::recursive_directory_iterator end; !error && entry != end; entry.increment(error)) {
    if (std::error_code ignored; !entry->is_directory(ignored)) {
      files.push_back(*entry);
    } else if (is_passed_over(entry->path().filename())) {
      entry.disable_recursion_pending();
    }
  }
  std::ranges::sort(files);
  return files;
}

std::vector<fs::path> projects_in(const fs::path& folder) {
  std::vector<fs::path> projects = entries_of(folder);
  std::erase_if(projects, [](const fs::path& entry) { return !is_project(entry); });
  return projects;
}

std::optional<fs::path> solution_folder_of(const fs::path& folder) {
  for (const fs::path& above : folders_from(folder)) {
    if (std::ranges::any_of(entries_of(above), is_solution_top)) return above;
  }
  return std::nullopt;
}

std::optional<fs::path> project_of(const fs::path& source) {
  const auto links_to_it = [&](const fs::path& file) { return is_project(file) && links_to(file, source); };
  for (const fs::path& folder : folders_from(source.parent_path())) {
    const std::vector<fs::path> projects = projects_in(folder);
    if (const auto linking = std::ranges::find_if(projects, links_to_it); linking != projects.end()) return *linking;
    if (!projects.empty()) return projects.front();
    if (std::error_code ignored; fs::exists(folder / ".git", ignored)) break;
  }
  const std::optional<fs::path> top = solution_folder_of(source.parent_path());
  const std::vector<fs::path> files = top ? files_under(*top) : std::vector<fs::path>();
  const auto linking = std::ranges::find_if(files, links_to_it);
  return linking != files.end() ? std::optional(*linking) : std::nullopt;
}

}  // namespace heaplight::runners::dotnet
