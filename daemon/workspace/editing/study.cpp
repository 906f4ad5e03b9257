#include "daemon/workspace/editing/study.h"

#include <algorithm>
#include <utility>

#include "daemon/views/comparison.h"
#include "daemon/views/marks/mark_text.h"
#include "daemon/workspace/budgets/overruns.h"
#include "daemon/workspace/history/history.h"
#include "protocol/error.h"

namespace heaplight::workspace {
namespace {

namespace fs = std::filesystem;
using messages::BaselineKind;
using profile::Profile;

/// Returns the baseline that marks compare with, or null.
Baselines::SharedProfile give_standing(Run& run, Baselines& baselines, const EditorState& editor) {
  const std::string test = run.test_id();
  if (test.empty()) return nullptr;
  const Baselines::SharedProfile profile = run.profile();
  Baselines::SharedProfile first;
  Standing standing;
  // A history or a setting that cannot be read is no reason to keep the costs from the user.
  const auto unless_unreadable = [](const auto& step) {
    try {
      step();
    } catch (const UserError&) {
      return;
    }
  };
  for (const BaselineKind kind : {BaselineKind::pinned, BaselineKind::previous}) {
    unless_unreadable([&] {
      const Baselines::SharedProfile other = baselines.find(test, kind, *profile, editor);
      if (!other) return;
      standing.baselines.push_back({kind, other->start_unix_ms, views::compared_totals(*profile, *other),
                                    views::comparison_notes(*profile, *other)});
      if (!first) first = other;
    });
  }
  unless_unreadable([&] {
    standing.is_pinned = std::ranges::any_of(history_of(test).entries, [&](const messages::HistoryEntry& entry) {
      return entry.is_pinned && entry.start_unix_ms == profile->start_unix_ms;
    });
  });
  unless_unreadable([&] { standing.overruns = overruns_of(*profile); });
  run.set_standing(std::move(standing));
  if (run.trusted_folder()) baselines.keep(test, profile);
  return first;
}

class Student {
 public:
  Student(Study& study, const EditorState& editor)
      : study_(study), recorded_(recorded_versions(*study.profile)), disk_(editor) {}

  void add_costs() {
    for (auto& [path, lines] : views::line_costs(*study_.profile)) file(real_path(path)).lines.merge(lines);
    if (study_.profile->test) file(real_path(study_.profile->test->file));
  }

  void compare_with(const Profile& baseline) {
    const std::vector<messages::MetricTotal>& totals = study_.info.totals;
    const auto metric =
        std::ranges::find(baseline.metrics, totals[views::marked_metric(totals)].name, &profile::Metric::name);
    if (metric == baseline.metrics.end() || (!baseline.has_lines && baseline.has_frames())) return;
    for (auto& [path, studied] : study_.files) {
      for (auto& [line, cost] : studied.lines) cost.baseline_value = 0;
    }
    std::map<fs::path, Version> versions = recorded_versions(baseline);
    for (const auto& [path, lines] : views::line_costs(baseline)) {
      if (lines.empty()) continue;
      const fs::path real = real_path(path);
      StudiedFile& studied = file(real);
      const LineMoves moves(versions[real], studied.version);
      for (const auto& [line_then, cost_then] : lines) {
        const std::uint32_t line = moves.line_now(line_then);
        const std::int64_t value = cost_then.values[metric - baseline.metrics.begin()];
        if (line == 0 || value == 0) continue;
        views::LineCost& cost = studied.lines[line];
        cost.values.resize(totals.size());
        cost.baseline_value = cost.baseline_value.value_or(0) + value;
      }
    }
  }

 private:
  StudiedFile& file(const fs::path& real) {
    const auto [entry, is_new] = study_.files.try_emplace(real);
    StudiedFile& studied = entry->second;
    if (!is_new) return studied;
    studied.version = recorded_[real];
    if (!studied.version) {
      studied.version = disk_.saved_version(real);
      // A run of ours leaves a file out only if it changed during the build or after.
      studied.is_newer_than_run =
          (study_.trusted_folder && studied.version) || was_changed_since(real, study_.profile->start_unix_ms);
    }
    return studied;
  }

  Study& study_;
  std::map<fs::path, Version> recorded_;
  CurrentFiles disk_;
};

}  // namespace

std::shared_ptr<const Study> study_run(Run& run, Baselines& baselines, EditorState editor) {
  const Baselines::SharedProfile baseline = give_standing(run, baselines, editor);
  Study study{run.info(), run.profile(), run.trusted_folder()};
  if (study.trusted_folder) editor.folders.push_back(*study.trusted_folder);
  Student student(study, editor);
  student.add_costs();
  if (baseline && views::is_comparable(study.info)) student.compare_with(*baseline);
  return std::make_shared<const Study>(std::move(study));
}

std::map<fs::path, Version> recorded_versions(const Profile& profile) {
  std::map<fs::path, Version> versions;
  for (const auto& [file, version] : profile.line_hashes) versions[real_path(profile.files[file])] = version;
  return versions;
}

}  // namespace heaplight::workspace
