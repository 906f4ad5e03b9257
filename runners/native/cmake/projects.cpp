#include "runners/native/cmake/projects.h"

#include "runners/native/cmake/list_file.h"
#include "runners/storage/paths.h"
#include "runners/storage/text_file.h"

namespace heaplight::runners::native::cmake {
namespace {

using Relation = Project::Relation;

/// A folder above the file that has a CMakeLists.txt.
struct Level {
  fs::path folder;
  std::vector<ListCommand> commands;
  Relation relation = Relation::neighbour;

  [[nodiscard]] bool calls(std::string_view name) const {
    return std::ranges::count(commands, name, &ListCommand::name) > 0;
  }
};

/// The nearest comes first.
std::vector<Level> levels_above(const fs::path& file) {
  std::vector<Level> levels;
  for (fs::path folder = file; folder != folder.parent_path();) {
    folder = folder.parent_path();
    if (const auto text = read_text(folder / "CMakeLists.txt")) levels.push_back({folder, parse_list_file(*text)});
  }
  return levels;
}

/// Any command counts, since many projects wrap add_subdirectory in one of their own.
Relation relation_between(const Level& outer, const fs::path& inner) {
  Relation relation = Relation::neighbour;
  for (const ListCommand& command : outer.commands) {
    const bool adds = command.name == "add_subdirectory" && !command.arguments.empty();
    if (adds && command.arguments.front().find('$') != std::string::npos) relation = Relation::possible_owner;
    for (std::string argument : command.arguments) {
      // Such a variable is most often the current folder, by one name or another.
      if (argument.starts_with("${")) argument.erase(0, argument.find('}') + 1).insert(0, 1, '.');
      if (tidy(outer.folder / argument) != inner) continue;
      if (adds) return Relation::owner;
      relation = Relation::possible_owner;
    }
  }
  return relation;
}

std::vector<Project> projects_along(const fs::path& file) {
  std::vector<Level> levels = levels_above(file);
  if (levels.empty()) return {};
  const auto is_project = [](const Level& level) { return level.calls("project"); };
  const auto nearest = std::ranges::find_if(levels, is_project);
  if (nearest == levels.end()) return {{real(levels.back().folder)}};

  nearest->relation = Relation::owner;
  for (auto outer = nearest + 1; outer != levels.end(); ++outer) {
    for (auto inner = nearest; inner != outer; ++inner) {
      // A chain is as strong as its weakest link, and the strongest chain counts.
      const Relation chain = std::max(inner->relation, relation_between(*outer, inner->folder));
      outer->relation = std::min(outer->relation, chain);
    }
  }

  std::vector<Project> projects;
  bool has_owner = false;
  std::ranges::reverse(levels);
  for (const Level& level : levels) {
    if (!is_project(level)) continue;
    projects.push_back({real(level.folder), level.relation, !has_owner || level.calls("cmake_minimum_required")});
    has_owner = has_owner || level.relation == Relation::owner;
  }
  return projects;
}

}  // namespace

std::vector<Project> projects_of(const fs::path& file) {
  // A link may lead into a project, or out of one to a source that it builds.
  std::vector<Project> projects = projects_along(tidy(file));
  if (real(file) == tidy(file)) return projects;
  std::vector<Project> all = projects_along(real(file));
  std::erase_if(projects,
                [&](const Project& project) { return std::ranges::count(all, project.root, &Project::root) > 0; });
  all.insert(all.begin(), projects.begin(), projects.end());
  return all;
}

}  // namespace heaplight::runners::native::cmake
