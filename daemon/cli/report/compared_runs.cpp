#include "daemon/cli/report/compared_runs.h"

#include <fmt/format.h>

#include "daemon/views/comparison.h"
#include "daemon/workspace/settings.h"

namespace heaplight::cli {
namespace {

using profile::Profile;

std::shared_ptr<const Profile> open_source(const workspace::ProfileSource& source) {
  return workspace::open_profile(
      {source.location, source.binary, workspace::with_configured_roots(source.source_roots)});
}

bool is_folded(const Profile& profile) {
  return profile.metrics.size() == 1 && profile.metrics.front().name == "samples" && !profile.has_addresses;
}

}  // namespace

ComparedRuns open_runs(const workspace::ProfileSource& source, const std::optional<workspace::ProfileSource>& baseline,
                       const std::optional<std::string>& metric) {
  ComparedRuns runs{open_source(source)};
  if (!baseline) return runs;
  runs.baseline = open_source(*baseline);

  const auto take_metric = [&](std::shared_ptr<const Profile>& folded, const Profile& other) {
    const profile::Metric& taken = other.metric(metric);
    auto renamed = std::make_shared<Profile>(*folded);
    renamed->metrics.front().name = taken.name;
    renamed->metrics.front().unit = taken.unit;
    runs.notes.push_back(
        {messages::NoteLevel::info,
         fmt::format("{} does not say what it counts, and is taken to hold {}.", folded->title, taken.name),
         "If it holds another metric, name that with --metric."});
    folded = std::move(renamed);
  };
  if (is_folded(*runs.baseline) && !is_folded(*runs.profile)) {
    take_metric(runs.baseline, *runs.profile);
  } else if (is_folded(*runs.profile) && !is_folded(*runs.baseline)) {
    take_metric(runs.profile, *runs.baseline);
  }
  std::ranges::move(views::comparison_notes(*runs.profile, *runs.baseline), std::back_inserter(runs.notes));
  return runs;
}

}  // namespace heaplight::cli
