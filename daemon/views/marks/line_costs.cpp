#include "daemon/views/marks/line_costs.h"

#include <algorithm>
#include <tuple>
#include <utility>

#include "daemon/profile/shown_stacks.h"
#include "daemon/views/run_info.h"

namespace heaplight::views {
namespace {

using profile::FileId;
using profile::Frame;
using profile::index;
using profile::Profile;
using profile::StackId;

struct Tally {
  std::vector<std::int64_t> values;
  std::map<profile::TypeId, std::int64_t> types;
  std::map<std::tuple<profile::FunctionId, FileId, std::uint32_t>, std::int64_t> callers;
  std::map<StackId, std::int64_t> lost;
};

Share share_of(const Profile& profile, const Frame& frame, std::int64_t value) {
  Share share{.label = profile.functions[frame.function].label, .value = value};
  if (frame.file != FileId::unknown && frame.line > 0) share.source = {profile.files[frame.file], frame.line};
  return share;
}

void keep_largest(std::vector<Share>& shares) {
  constexpr std::size_t most_shares = 5;
  std::ranges::stable_sort(shares, std::greater(), &Share::value);
  shares.resize(std::min(shares.size(), most_shares));
}

LineCost cost_of(const Profile& profile, const profile::ShownStacks& shown, Tally tally) {
  constexpr std::size_t most_frames = 32;
  LineCost cost{.values = std::move(tally.values)};
  for (const auto& [type, value] : tally.types) {
    if (type != profile::TypeId::unknown) cost.types.push_back({.label = profile.types[type].label, .value = value});
  }
  for (const auto& [caller, value] : tally.callers) {
    const auto& [function, file, line] = caller;
    cost.callers.push_back(share_of(profile, {function, file, line}, value));
  }
  keep_largest(cost.types);
  keep_largest(cost.callers);
  if (tally.lost.empty()) return cost;
  auto [stack, lost] = std::pair<StackId, std::int64_t>(
      *std::ranges::max_element(tally.lost, {}, [](const auto& entry) { return entry.second; }));
  for (; stack != StackId::root && cost.lost_stack.size() < most_frames; stack = shown.stacks[stack].parent) {
    cost.lost_stack.push_back(share_of(profile, profile.frames[shown.stacks[stack].frame], lost));
  }
  return cost;
}

}  // namespace

std::map<std::string, FileCosts> line_costs(const Profile& profile) {
  const auto is_users_line = [&](const Frame& frame) {
    return profile.functions[frame.function].is_user && frame.file != FileId::unknown && frame.line > 0;
  };
  const profile::ShownStacks shown = profile::shown_stacks(profile, {.external_code = profile::ExternalCode::charged});
  const std::size_t marked = marked_metric(metric_totals(profile));
  std::map<std::pair<FileId, std::uint32_t>, Tally> tallies;
  for (std::size_t metric = 0; metric < profile.metrics.size(); ++metric) {
    const std::vector<std::int64_t> values =
        profile.values_by_site(profile.metrics[metric], {0, profile.epochs.size()});
    const bool is_lost = profile.metrics[metric].name == "leak_objects";
    for (std::size_t i = 0; i < values.size(); ++i) {
      if (values[i] == 0) continue;
      const profile::Site& site = profile.sites[static_cast<profile::SiteId>(i)];
      const StackId stack = shown.of_recorded[index(site.stack)];
      const Frame& frame = profile.frames[shown.stacks[stack].frame];
      if (!is_users_line(frame)) continue;
      Tally& tally = tallies[{frame.file, frame.line}];
      tally.values.resize(profile.metrics.size());
      tally.values[metric] += values[i];
      if (is_lost) tally.lost[stack] += values[i];
      if (metric != marked) continue;
      tally.types[site.type] += values[i];
      if (const StackId parent = shown.stacks[stack].parent; parent != StackId::root) {
        const Frame& caller = profile.frames[shown.stacks[parent].frame];
        tally.callers[{caller.function, caller.file, caller.line}] += values[i];
      }
    }
  }

  std::map<std::string, FileCosts> files;
  for (std::size_t i = 0; i < profile.frames.size(); ++i) {
    const Frame& frame = profile.frames[static_cast<profile::FrameId>(i)];
    if (is_users_line(frame)) files.try_emplace(profile.files[frame.file]);
  }
  for (auto& [place, tally] : tallies) {
    files[profile.files[place.first]][place.second] = cost_of(profile, shown, std::move(tally));
  }
  return files;
}

std::size_t marked_metric(const std::vector<messages::MetricTotal>& totals) {
  const auto found = std::ranges::find(totals, "alloc_space", &messages::MetricTotal::name);
  return found != totals.end() ? found - totals.begin() : 0;
}

}  // namespace heaplight::views
