#include "daemon/views/marks/line_costs.h"

#include <fmt/format.h>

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

using Place = std::pair<FileId, std::uint32_t>;

struct Tally {
  std::vector<std::int64_t> values;
  std::map<profile::TypeId, std::int64_t> types;
  std::map<std::tuple<profile::FunctionId, FileId, std::uint32_t>, std::int64_t> callers;
  std::map<StackId, std::int64_t> lost;
  std::map<Place, std::int64_t> inlined_at;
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

LineCost cost_of(const Profile& profile, const profile::ShownStacks& shown, const Tally& tally) {
  constexpr std::size_t most_frames = 32;
  LineCost cost{.values = tally.values};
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

/// The line of the function that was compiled, into which the stack's last frame was inlined.
Place outermost_place(const Profile& profile, const profile::ShownStacks& shown, StackId stack) {
  while (profile.frames[shown.stacks[stack].frame].is_inlined && shown.stacks[stack].parent != StackId::root) {
    stack = shown.stacks[stack].parent;
  }
  const Frame& frame = profile.frames[shown.stacks[stack].frame];
  return {frame.file, frame.line};
}

class Remarks {
 public:
  explicit Remarks(const Profile& profile) : profile_(profile) {
    for (std::size_t i = 0; i < profile.remarks.size(); ++i) {
      const profile::Remark& remark = profile.remarks[static_cast<profile::RemarkId>(i)];
      by_place_.emplace(Place(remark.file, remark.line), &remark);
    }
  }

  /// A compiler decides afresh for each call that it inlines, and tells of that on the call's line.
  [[nodiscard]] std::vector<LineRemark> of(Place place, const Tally& tally) const {
    constexpr std::size_t most_remarks = 6;
    std::vector<LineRemark> remarks;
    add(place, "", remarks);
    std::vector<std::pair<Place, std::int64_t>> calls(tally.inlined_at.begin(), tally.inlined_at.end());
    std::ranges::stable_sort(calls, std::greater(), [](const auto& call) { return call.second; });
    for (const auto& [call, value] : calls) {
      const std::string& file = profile_.files[call.first];
      if (call != place)
        add(call, fmt::format("Inlined at {}:{}: ", file.substr(file.rfind('/') + 1), call.second), remarks);
    }
    remarks.resize(std::min(remarks.size(), most_remarks));
    return remarks;
  }

 private:
  void add(Place place, const std::string& prefix, std::vector<LineRemark>& remarks) const {
    for (auto [at, end] = by_place_.equal_range(place); at != end; ++at) {
      remarks.push_back({prefix + at->second->text, at->second->details});
    }
  }

  const Profile& profile_;
  std::multimap<Place, const profile::Remark*> by_place_;
};

}  // namespace

std::map<std::string, FileCosts> line_costs(const Profile& profile) {
  const auto is_users_line = [&](const Frame& frame) {
    return profile.functions[frame.function].is_user && frame.file != FileId::unknown && frame.line > 0;
  };
  const profile::ShownStacks shown = profile::shown_stacks(profile, {.external_code = profile::ExternalCode::charged});
  const std::size_t marked = marked_metric(metric_totals(profile));
  std::map<Place, Tally> tallies;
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
      if (frame.is_inlined) tally.inlined_at[outermost_place(profile, shown, stack)] += values[i];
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
  const Remarks remarks(profile);
  for (const auto& [place, tally] : tallies) {
    LineCost& cost = files[profile.files[place.first]][place.second] = cost_of(profile, shown, tally);
    cost.remarks = remarks.of(place, tally);
  }
  return files;
}

std::size_t marked_metric(const std::vector<messages::MetricTotal>& totals) {
  const auto found = std::ranges::find(totals, "alloc_space", &messages::MetricTotal::name);
  return found != totals.end() ? found - totals.begin() : 0;
}

}  // namespace heaplight::views
