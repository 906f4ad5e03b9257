#include "runners/native/cmake/executables.h"

#include <array>
#include <map>
#include <tuple>

#include "runners/native/source/include_graph.h"
#include "runners/storage/paths.h"
#include "runners/text/words.h"

namespace heaplight::runners::native::cmake {
namespace {

/// The targets that compile the file, by id, each with its flags for it.
using Owners = std::map<std::string, std::string>;

template <class Predicate>
Owners owners_where(const Configuration& configuration, Predicate has_file) {
  Owners owners;
  for (const Target& target : configuration.targets) {
    for (const CompileGroup& group : target.groups) {
      if (has_file(target, group)) owners.emplace(target.id, group.flags);
    }
  }
  return owners;
}

/// Finds a file's owners by the cheapest evidence that there is.
class OwnerSearch {
 public:
  explicit OwnerSearch(const fs::path& file) : file_(file), includes_(file) {}

  Owners in(const Configuration& configuration) {
    Owners owners = owners_where(configuration, [&](const Target& target, const CompileGroup& group) {
      return is_among(group.sources) || (is_unity(group) && !is_header() && is_among(target.other_sources));
    });
    if (!owners.empty()) return owners;
    owners = owners_where(configuration, [&](const Target&, const CompileGroup& group) {
      return includes_.reaches(group.sources, group.include_folders);
    });
    if (!owners.empty()) return owners;
    // A listed header may still be included through a macro, or by a source that is yet to be generated.
    return owners_where(configuration,
                        [&](const Target& target, const CompileGroup&) { return is_among(target.other_sources); });
  }

 private:
  static bool is_unity(const CompileGroup& group) {
    return std::ranges::any_of(group.sources,
                               [](const fs::path& source) { return source.parent_path().filename() == "Unity"; });
  }

  [[nodiscard]] bool is_header() const { return !file_.extension().native().starts_with(".c"); }

  [[nodiscard]] bool is_among(const std::vector<fs::path>& sources) const {
    return std::ranges::any_of(sources, [&](const fs::path& source) { return is_same(source, file_); });
  }

  fs::path file_;
  IncludeGraph includes_;
};

/// A dependency may be only a matter of build order.
bool is_part_of(const Target& executable, const Target& part) {
  if (part.kind == Target::Kind::library) return contains(executable.link_flags, part.artifact.filename().native());
  return part.kind == Target::Kind::objects || &part == &executable;
}

bool names_framework(std::string_view text) {
  return std::ranges::any_of(std::array{"gtest", "gmock", "Catch2", "catch2", "doctest"},
                             [&](const char* name) { return contains(text, name); });
}

bool uses_framework(const Target* target) {
  return names_framework(target->link_flags) || std::ranges::any_of(target->groups, [](const CompileGroup& group) {
           return std::ranges::any_of(
               group.sources, [](const fs::path& source) { return names_framework(source.filename().native()); });
         });
}

std::vector<Executable> executables_in(const Configuration& configuration, const Owners& owners) {
  std::multimap<std::tuple<int, bool, std::size_t, std::string>, Executable> ranked;
  for (const Target& target : configuration.targets) {
    if (target.kind != Target::Kind::executable) continue;
    const auto closure = closure_of(target, configuration);
    const auto owner = std::ranges::find_if(
        closure, [&](const Target* part) { return owners.contains(part->id) && is_part_of(target, *part); });
    if (owner == closure.end()) continue;
    // Asking for its tests would run it, and a program that merely shares a library could do anything.
    const bool is_indirect = *owner != &target;
    if (is_indirect && std::ranges::none_of(closure, uses_framework)) continue;

    std::size_t source_count = 0;
    for (const CompileGroup& group : target.groups) source_count += group.sources.size();
    const Fitness fitness = fitness_of(owners.at((*owner)->id), target.link_flags);
    ranked.emplace(std::tuple(-fitness.rank(), is_indirect, source_count, target.name),
                   Executable{target.name, configuration.name, target.artifact, target.binary_folder, fitness});
  }

  std::vector<Executable> executables;
  executables.reserve(ranked.size());
  for (auto& [rank, executable] : ranked) executables.push_back(std::move(executable));
  return executables;
}

/// Among equals, one that the user has built already spares a whole build.
auto merit(const Executable& executable) {
  return std::tuple(executable.fitness.rank(), is_file(executable.file), executable.configuration == "RelWithDebInfo");
}

}  // namespace

std::vector<Executable> executables_of(const fs::path& file, const CodeModel& model) {
  OwnerSearch search(file);
  std::vector<Executable> best;
  for (const Configuration& configuration : model.configurations) {
    auto executables = executables_in(configuration, search.in(configuration));
    if (executables.empty()) continue;
    if (best.empty() || merit(executables.front()) > merit(best.front())) best = std::move(executables);
  }
  return best;
}

}  // namespace heaplight::runners::native::cmake
