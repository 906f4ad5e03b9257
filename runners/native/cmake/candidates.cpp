#include "runners/native/cmake/candidates.h"

#include <fmt/format.h>
#include <sys/stat.h>
#include <unistd.h>

#include "runners/storage/paths.h"
#include "runners/text/words.h"

namespace heaplight::runners::native::cmake {
namespace {

bool has_cache(const fs::path& folder) { return is_file(folder / "CMakeCache.txt"); }

bool is_named_for_builds(const fs::path& folder) {
  const std::string name = folder.filename();
  return contains(name, "uild") || name == "out" || name == "_out";
}

void collect_builds(const fs::path& folder, int depth, std::vector<fs::path>& found) {
  if (has_cache(folder)) found.push_back(folder);
  if (depth == 0) return;
  for (const fs::path& entry : entries_of(folder)) {
    // Within a build, only look for another that is right inside it.
    collect_builds(entry, has_cache(folder) ? 0 : depth - 1, found);
  }
}

uid_t owner_of(const fs::path& path) {
  struct stat status{};
  return stat(path.c_str(), &status) == 0 ? status.st_uid : static_cast<uid_t>(-1);
}

std::vector<fs::path> likely_folders(const fs::path& root) {
  std::vector<fs::path> found;
  collect_builds(root, 0, found);
  // Two levels reach out/build/NAME and build/COMPILER/TYPE.
  for (const fs::path& entry : entries_of(root)) collect_builds(entry, is_named_for_builds(entry) ? 2 : 0, found);

  for (const fs::path& entry : entries_of(root.parent_path())) {
    const bool is_related =
        is_named_for_builds(entry) || entry.filename().native().starts_with(root.filename().native());
    if (entry == root || !is_related) continue;
    // A build runs commands, and in a place such as /tmp anyone could have left one.
    if (owner_of(entry) == geteuid() || owner_of(entry) == owner_of(root)) collect_builds(entry, 1, found);
  }
  return found;
}

/// How well a preset describes the build in its folder, which other presets may share. Negative if it does not.
int resemblance(const Preset& preset, const Cache& cache) {
  const std::string type = preset.options.value("CMAKE_BUILD_TYPE");
  if (!type.empty() && type != cache.value("CMAKE_BUILD_TYPE")) return -1;
  int score = 1000;
  for (const auto& [name, entry] : preset.options.entries) score += cache.value(name) == entry.value ? 1 : -1;
  return score;
}

void assign_preset(Candidate& build, const std::vector<Preset>& presets) {
  int best = -1;
  for (const Preset& preset : presets) {
    if (!is_same(preset.folder, build.folder) || resemblance(preset, build.options) <= best) continue;
    best = resemblance(preset, build.options);
    build.preset = preset.name;
    build.environment = preset.environment;
  }
}

/// A configure step that failed leaves a cache, but nothing to build with.
bool is_generated(const fs::path& folder) { return is_file(folder / "build.ninja") || is_file(folder / "Makefile"); }

std::vector<Candidate> candidates_of(const Project& project) {
  const std::vector<Preset> presets = read_presets(project.root);
  std::vector<fs::path> folders = likely_folders(project.root);
  for (const Preset& preset : presets) {
    if (!preset.folder.empty()) folders.push_back(preset.folder);
  }

  std::vector<Candidate> candidates;
  for (const fs::path& folder : folders) {
    if (std::ranges::count(candidates, real(folder), &Candidate::folder) > 0) continue;
    auto build = candidate_at(folder);
    if (!build || build->project.root != project.root) continue;
    build->project = project;
    build->label = tidy(folder);
    assign_preset(*build, presets);
    if (!build->preset.empty() && !is_generated(folder)) {
      build->options = std::ranges::find(presets, build->preset, &Preset::name)->options;
      build->is_configured = false;
    }
    candidates.push_back(std::move(*build));
  }
  for (const Preset& preset : presets) {
    if (std::ranges::count(candidates, preset.name, &Candidate::preset) > 0) continue;
    // Configuring it over another build would change that build's options.
    const fs::path folder = has_cache(preset.folder) ? fs::path() : preset.folder;
    candidates.push_back({project, "", folder, preset.name, preset.options, preset.environment});
  }
  return candidates;
}

/// A project's cache names the folder of every project() call that it has made.
bool has_reached(const Candidate& build, const fs::path& subproject) {
  return std::ranges::any_of(build.options.entries, [&](const auto& entry) {
    return entry.second.type == "STATIC" && entry.first.ends_with("_SOURCE_DIR") &&
           is_same(entry.second.value, subproject);
  });
}

}  // namespace

std::vector<Candidate> find_candidates(const std::vector<Project>& projects) {
  std::vector<Candidate> all;
  for (const Project& project : projects) {
    const fs::path& top = projects.front().root;
    for (Candidate& candidate : candidates_of(project)) {
      if (has_reached(candidate, projects.back().root)) candidate.project.relation = Project::Relation::owner;

      std::string label = candidate.preset;
      if (label.empty()) label = fs::path(candidate.label).lexically_relative(top);
      if (std::ranges::count(all, label, &Candidate::label) > 0) {
        label = fmt::format("{}:{}", project.root.filename().string(), label);
      }
      candidate.label = std::move(label);
      all.push_back(std::move(candidate));
    }
  }
  return all;
}

std::optional<Candidate> candidate_at(const fs::path& folder) {
  auto cache = read_cache(folder);
  if (!cache) return std::nullopt;
  const fs::path root = real(cache->value("CMAKE_HOME_DIRECTORY"));
  return Candidate{.project = {root},
                   .label = real(folder),
                   .folder = real(folder),
                   .options = std::move(*cache),
                   .is_configured = true};
}

}  // namespace heaplight::runners::native::cmake
