#include "runners/native/cmake/build_choice.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <exception>

#include "protocol/error.h"
#include "runners/native/builds/build_systems.h"
#include "runners/not_in_build.h"
#include "runners/storage/paths.h"
#include "runners/storage/remembered_builds.h"
#include "runners/text/words.h"

namespace heaplight::runners::native::cmake {
namespace {

using Relation = Project::Relation;
using Candidates = std::vector<Candidate>;

template <class Predicate>
Candidates those(const Candidates& candidates, Predicate predicate) {
  Candidates kept;
  std::ranges::copy_if(candidates, std::back_inserter(kept), predicate);
  return kept;
}

std::vector<std::string> labels_of(const Candidates& candidates) {
  std::vector<std::string> labels;
  for (const Candidate& candidate : candidates) labels.push_back(candidate.label);
  return labels;
}

bool is_promising(const Candidate& candidate) {
  const Fitness fitness = likely_fitness(candidate.options);
  return fitness.has_debug_information && fitness.obstacle.empty();
}

UserError obstacle_error(const OpenBuild& build) {
  const Executable& executable = build.executables.front();
  const std::string& flag = executable.fitness.obstacle;
  const bool is_address = flag.ends_with("=address") || flag == "-lasan";
  const char* sanitizer = is_address ? "is built with AddressSanitizer" : "is built with a sanitizer";
  return {
      fmt::format("{} in {} {} ({}), so its allocator cannot be replaced.", executable.target,
                  build.folder.path().string(), contains(flag, "static") ? "is linked statically" : sanitizer, flag),
      fmt::format("Configure another build folder without {}, and run again.", flag)};
}

class Chooser {
 public:
  Chooser(const TestRequest& request, RunHost& host)
      : request_(request),
        host_(host),
        projects_(projects_of(request.file)),
        candidates_(find_candidates(projects_)),
        memory_(projects_.empty() ? real(request.file.parent_path()) : projects_.back().root) {}

  OpenBuild choose() {
    if (request_.choose_build) memory_.clear();
    std::optional<OpenBuild> build = request_.build.empty() ? search() : named();
    if (!build) fail();
    if (build->why_private || build->executables.front().fitness.has_debug_information) return std::move(*build);
    return replace_with_private(std::move(*build));
  }

  OpenBuild replace_with_private(OpenBuild build) {
    // A run that held one folder while it waited for another could wait for ever.
    build.folder.release();
    auto replacement = if_usable(open_privately(std::move(build.origin), request_.file, host_));
    if (!replacement) fail();
    return std::move(*replacement);
  }

 private:
  std::optional<OpenBuild> search() {
    if (auto build = remembered()) return build;
    if (auto build = best_configured(/*of_neighbours=*/false)) return build;
    if (configure_error_) fail();
    for (const Project& project : projects_) {
      if (project.relation == Relation::neighbour || !project.stands_alone) continue;
      if (auto build = first_build_of(project)) return build;
    }
    // A project may compile a file of another that it holds, without adding that one's lists.
    return obstacle_error_ ? std::nullopt : best_configured(/*of_neighbours=*/true);
  }

  std::optional<OpenBuild> named() {
    auto candidate = find(request_.build, /*was_typed=*/true);
    if (!candidate) {
      throw UserError(
          fmt::format("{} is neither a configured build folder nor a preset of this project.", request_.build),
          candidates_.empty() ? "Configure it with CMake first, or leave out --build."
                              : fmt::format("Give --build one of: {}.", fmt::join(labels_of(candidates_), ", ")));
    }
    candidate->project.relation = Relation::owner;
    auto build = open(*candidate);
    if (build) memory_.add(candidate->label, host_);
    return build;
  }

  std::optional<OpenBuild> remembered() {
    for (const std::string& label : memory_.labels()) {
      const auto candidate = find(label, /*was_typed=*/false);
      if (auto build = candidate ? open(*candidate) : std::nullopt) return build;
    }
    return std::nullopt;
  }

  [[nodiscard]] std::optional<Candidate> find(const std::string& name, bool was_typed) const {
    const auto labelled = std::ranges::find(candidates_, name, &Candidate::label);
    if (labelled != candidates_.end() && (!was_typed || !labelled->preset.empty())) return *labelled;

    std::vector<fs::path> folders;
    if (was_typed || fs::path(name).is_absolute()) folders.emplace_back(name);
    for (const Project& project : projects_) folders.push_back(project.root / name);
    for (const fs::path& folder : folders) {
      const auto known =
          std::ranges::find_if(candidates_, [&](const Candidate& other) { return is_same(other.folder, folder); });
      if (known != candidates_.end()) return *known;
      if (auto candidate = candidate_at(folder)) return candidate;
    }
    return labelled != candidates_.end() ? std::optional(*labelled) : std::nullopt;
  }

  /// Only CMake can tell whether a build has the file, and with which flags. Since that may take a
  /// configure step, the builds whose options look wrong are left alone unless no other will do.
  std::optional<OpenBuild> best_configured(bool of_neighbours) {
    const Candidates configured = those(candidates_, [&](const Candidate& candidate) {
      return candidate.is_configured && (candidate.project.relation == Relation::neighbour) == of_neighbours;
    });
    if (configured.size() == 1) return try_open(configured.front());

    Candidates with_debug;
    Candidates without_debug;
    for (const bool promising : {true, false}) {
      for (const Candidate& candidate : configured) {
        const auto build = is_promising(candidate) == promising ? try_open(candidate) : std::nullopt;
        if (!build) continue;
        (build->executables.front().fitness.has_debug_information ? with_debug : without_debug).push_back(candidate);
      }
      if (!with_debug.empty()) return open(pick(with_debug));
    }
    return without_debug.empty() ? std::nullopt : open(pick(without_debug));
  }

  /// For a project that has no usable build yet: one of its presets, or else CMake's defaults.
  std::optional<OpenBuild> first_build_of(const Project& project) {
    const Candidates own =
        those(candidates_, [&](const Candidate& other) { return other.project.root == project.root; });
    const bool has_builds = std::ranges::any_of(own, &Candidate::is_configured);
    if (has_builds && !obstacle_error_) return std::nullopt;

    Candidates presets = those(own, [](const Candidate& other) {
      return !other.is_configured && likely_fitness(other.options).obstacle.empty();
    });
    if (std::ranges::any_of(presets, is_promising)) presets = those(presets, is_promising);
    if (presets.empty() && obstacle_error_) return std::nullopt;

    // The user needs to hear of the first project that fails, unless it was only a guess.
    const bool is_decisive = project.relation == Relation::owner && searched_.empty();
    const Candidate candidate = presets.empty() ? Candidate{.project = project} : pick(presets);
    auto build = try_open(candidate);
    if (!build && configure_error_ && is_decisive) fail();
    configure_error_ = nullptr;
    return build;
  }

  Candidate pick(const Candidates& equals) {
    if (equals.size() == 1) return equals.front();
    const Candidate& chosen =
        equals.at(host_.ask({fmt::format("Which build should Heaplight use for {}?", request_.file.filename().string()),
                             labels_of(equals), "--build"}));
    memory_.add(chosen.label, host_);
    return chosen;
  }

  /// One broken build must not hide another that works.
  std::optional<OpenBuild> try_open(const Candidate& candidate) {
    try {
      return open(candidate);
    } catch (const UserError&) {
      if (!configure_error_ && candidate.project.relation == Relation::owner)
        configure_error_ = std::current_exception();
      return std::nullopt;
    }
  }

  std::optional<OpenBuild> open(Candidate candidate) {
    candidate.flags = request_.launch.build_flags;
    return if_usable(open_build(std::move(candidate), request_.file, host_));
  }

  std::optional<OpenBuild> if_usable(OpenBuild build) {
    const Candidate& origin = build.origin;
    if (build.executables.empty()) {
      const std::string place = origin.is_configured ? origin.folder : origin.project.root;
      if (origin.project.relation == Relation::owner && std::ranges::count(searched_, place) == 0) {
        if (searched_.empty()) options_to_try_ = options_that_may_add(request_.file, build.folder.cache());
        searched_.push_back(place);
      }
      return std::nullopt;
    }
    if (!build.executables.front().fitness.obstacle.empty()) {
      if (!obstacle_error_) obstacle_error_ = std::make_exception_ptr(obstacle_error(build));
      return std::nullopt;
    }
    std::erase_if(build.executables, [](const Executable& executable) { return !executable.fitness.obstacle.empty(); });
    return build;
  }

  [[noreturn]] void fail() const {
    if (configure_error_) std::rethrow_exception(configure_error_);
    if (obstacle_error_) std::rethrow_exception(obstacle_error_);
    const std::string file = request_.file;
    if (searched_.empty()) {
      if (auto error = missing_settings_error(request_.file)) throw std::move(*error);
      throw UserError(fmt::format("{} is in no CMake project: no folder above it has a CMakeLists.txt.", file),
                      "Name its CMake build folder with --build, or give a `command` and an `executable` under [build] "
                      "in heaplight.toml.");
    }
    throw NotInBuild(fmt::format("{} is in no executable target of {}.", file, fmt::join(searched_, " or ")),
                     how_to_add_the_file());
  }

  [[nodiscard]] std::string how_to_add_the_file() const {
    const auto presets = labels_of(those(candidates_, [](const Candidate& other) { return !other.is_configured; }));
    std::string advice = fmt::format(
        "Add it to a test executable in CMakeLists.txt, or configure a build whose options turn the tests on{}.",
        presets.empty() ? "" : fmt::format(" (--build also takes {})", fmt::join(presets, ", ")));
    if (options_to_try_.empty()) return advice;
    return fmt::format(
        "{} An option may do that: try -D{}=ON, with CMake or as one of the `build_flags` in heaplight.toml.", advice,
        fmt::join(options_to_try_, "=ON or -D"));
  }

  const TestRequest& request_;
  RunHost& host_;
  std::vector<Project> projects_;
  Candidates candidates_;
  RememberedBuilds memory_;

  // Why the builds that were tried would not do.
  std::exception_ptr configure_error_;
  std::exception_ptr obstacle_error_;
  std::vector<std::string> searched_;
  std::vector<std::string> options_to_try_;
};

}  // namespace

OpenBuild choose_build(const TestRequest& request, RunHost& host) { return Chooser(request, host).choose(); }

OpenBuild replace_with_private(OpenBuild build, const TestRequest& request, RunHost& host) {
  return Chooser(request, host).replace_with_private(std::move(build));
}

}  // namespace heaplight::runners::native::cmake
