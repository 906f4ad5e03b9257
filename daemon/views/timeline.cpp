#include "daemon/views/timeline.h"

#include <algorithm>
#include <cmath>
#include <iterator>
#include <set>
#include <string_view>
#include <utility>

#include "daemon/views/collections.h"
#include "daemon/views/controls.h"
#include "protocol/error.h"

namespace heaplight::views {
namespace {

using messages::Series;
using profile::ReadingId;

constexpr std::int64_t default_points = 1000;
constexpr int range_steps = 200;

/// In the order of the legend, where a runtime's own gauges follow.
constexpr std::pair<std::string_view, std::string_view> gauge_labels[] = {
    {"live_bytes", "Live bytes"}, {"live_objects", "Live objects"}, {"rss_bytes", "Resident memory (RSS)"}};

double milliseconds(std::uint64_t time_ns) { return static_cast<double>(time_ns) / 1e6; }

/// Each time at which any gauge was read, as often as one gauge was read at it.
std::vector<std::uint64_t> reading_times(const profile::Profile& profile) {
  std::vector<std::uint64_t> all;
  for (const profile::Gauge& gauge : profile.gauges) {
    std::vector<std::uint64_t> own(gauge.readings.size());
    for (std::size_t i = 0; i < own.size(); ++i) own[i] = gauge.readings[static_cast<ReadingId>(i)].time_ns;
    std::vector<std::uint64_t> merged;
    std::ranges::set_union(all, own, std::back_inserter(merged));
    all = std::move(merged);
  }
  return all;
}

/// Before its first reading a gauge is unknown, not zero, so that reading stands in.
std::vector<double> values_at(const profile::Gauge& gauge, const std::vector<std::uint64_t>& times_ns) {
  std::vector<double> values;
  values.reserve(times_ns.size());
  std::size_t taken = 0;
  for (const std::uint64_t time_ns : times_ns) {
    if (taken < gauge.readings.size() && gauge.readings[static_cast<ReadingId>(taken)].time_ns <= time_ns) ++taken;
    values.push_back(static_cast<double>(gauge.readings[static_cast<ReadingId>(taken > 0 ? taken - 1 : 0)].value));
  }
  return values;
}

/// The points on screen and one to each side. If those are too many: each curve's extremes in each slice of time.
std::set<std::size_t> points_to_keep(const messages::Timeline& all, const messages::TimelineParams& params) {
  const std::vector<double>& times = all.times_ms;
  if (times.empty()) return {};
  const std::size_t after_start = std::ranges::lower_bound(times, params.from_ms.value_or(0)) - times.begin();
  const std::size_t after_end = std::ranges::upper_bound(times, params.to_ms.value_or(times.back())) - times.begin();
  const std::size_t first = after_start > 0 ? after_start - 1 : 0;
  const std::size_t last = std::clamp(after_end, first, times.size() - 1);
  const auto wanted = static_cast<std::size_t>(std::max<std::int64_t>(params.points.value_or(default_points), 2));

  std::set<std::size_t> kept{first, last};
  const bool is_thinned = last - first >= wanted;
  const double slices = std::ceil(static_cast<double>(wanted) / static_cast<double>(2 * all.series.size()));
  const double start_ms = std::max(times[first], params.from_ms.value_or(0));
  const double slice_ms =
      std::max((std::min(times[last], params.to_ms.value_or(times[last])) - start_ms) / slices, 1e-6);
  const auto slice_of = [&](std::size_t point) { return std::floor((times[point] - start_ms) / slice_ms); };
  for (std::size_t begin = first, end = first; begin <= last; begin = end) {
    for (++end; is_thinned && end <= last && slice_of(end) == slice_of(begin);) ++end;
    // The last of a slice too, since its value is the one that holds through a quiet stretch.
    kept.insert(end - 1);
    for (const Series& series : all.series) {
      const auto [lowest, highest] = std::minmax_element(&series.values[begin], series.values.data() + end);
      kept.insert(lowest - series.values.data());
      kept.insert(highest - series.values.data());
    }
  }
  return kept;
}

void keep_only(std::vector<double>& values, const std::set<std::size_t>& points) {
  std::size_t size = 0;
  for (const std::size_t point : points) values[size++] = values[point];
  values.resize(size);
}

/// From each point to the next. Growth from nothing counts as 100%.
Series change_in(const Series& objects) {
  Series change{"objects_change", "Change in objects", "percent", std::vector<double>(objects.values.size()),
                objects.is_hidden};
  for (std::size_t i = 1; i < objects.values.size(); ++i) {
    const double before = objects.values[i - 1];
    const double step = objects.values[i] - before;
    if (step != 0) change.values[i] = 100 * step / (before > 0 ? before : std::abs(step));
  }
  return change;
}

std::vector<Series> series_of(const profile::Profile& profile, const std::vector<std::uint64_t>& times_ns) {
  std::vector<Series> all;
  const auto add = [&](const profile::Gauge& gauge, std::string_view usual_label) {
    if (gauge.readings.size() == 0 || std::ranges::count(all, gauge.name, &Series::name) > 0) return;
    all.push_back({gauge.name, gauge.label.empty() ? std::string(usual_label) : gauge.label, gauge.unit,
                   values_at(gauge, times_ns), gauge.is_hidden ? std::optional(true) : std::nullopt});
  };
  for (const auto& [name, label] : gauge_labels) {
    const auto gauge = std::ranges::find(profile.gauges, name, &profile::Gauge::name);
    if (gauge != profile.gauges.end()) add(*gauge, label);
  }
  for (const profile::Gauge& gauge : profile.gauges) add(gauge, gauge.name);
  return all;
}

}  // namespace

messages::Timeline timeline(const profile::Profile& profile, const messages::TimelineParams& params,
                            const Context& context) {
  if (profile.gauges.empty() && profile.collections.size() == 0 && profile.outcome) {
    throw UserError("This profile has no timeline.", "Profile with `heaplight test` or `heaplight run` to get one.");
  }
  const std::vector<std::uint64_t> times_ns = reading_times(profile);
  messages::Timeline result{milliseconds(std::max(profile.duration_ns, times_ns.empty() ? 0 : times_ns.back()))};
  result.series = series_of(profile, times_ns);
  if (!result.series.empty()) std::ranges::transform(times_ns, std::back_inserter(result.times_ms), milliseconds);
  context.throw_if_cancelled();

  const std::set<std::size_t> points = points_to_keep(result, params);
  keep_only(result.times_ms, points);
  for (Series& series : result.series) keep_only(series.values, points);
  if (const auto objects = std::ranges::find(result.series, "live_objects", &Series::name);
      objects != result.series.end()) {
    result.series.insert(objects + 1, change_in(*objects));
  }
  for (const profile::Mark& mark : profile.marks) {
    result.marks.push_back({milliseconds(mark.time_ns), mark.control, mark_label(mark.control)});
  }
  std::ranges::transform(profile.epoch_ends_ns(), std::back_inserter(result.epoch_ends_ms), milliseconds);
  // Without epochs, any range is as good as another.
  for (int step = 1; profile.lacks_stacks() && step <= range_steps; ++step) {
    result.epoch_ends_ms.push_back(result.duration_ms * step / range_steps);
  }
  if (profile.knows_collections) {
    // A point is about a pixel, and a bar needs a gap beside it.
    result.collections = collection_bars(profile, params.from_ms.value_or(0), params.to_ms.value_or(result.duration_ms),
                                         params.points.value_or(default_points) / 2);
  }
  return result;
}

}  // namespace heaplight::views
