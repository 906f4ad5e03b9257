#include "daemon/views/run_info.h"

#include <algorithm>
#include <cctype>
#include <string_view>
#include <utility>

#include "daemon/views/query_scope.h"
#include "protocol/error.h"

namespace heaplight::views {
namespace {

std::string label_of(std::string metric) {
  constexpr std::pair<std::string_view, std::string_view> labels[] = {
      {"alloc_space", "Allocated bytes"},
      {"alloc_objects", "Allocated objects"},
      {"inuse_space", "Bytes in use"},
      {"inuse_objects", "Objects in use"},
      {"peak_space", "Peak bytes"},
      {"temporary_objects", "Temporary objects"},
      {"leak_space", "Leaked bytes"},
      {"leak_objects", "Leaked objects"},
      {"space", "Bytes"},
      {"cpu", "CPU time"},
      {"wall", "Wall time"},
      {"delay", "Time waited"},
      {"goroutine", "Goroutines"},
      {"thread", "Threads"},
      {"threadcreate", "Threads created"},
  };
  for (const auto& [name, label] : labels) {
    if (name == metric) return std::string(label);
  }
  if (metric.empty()) return "Value";
  std::ranges::replace(metric, '_', ' ');
  metric.front() = static_cast<char>(std::toupper(static_cast<unsigned char>(metric.front())));
  return metric;
}

}  // namespace

std::int64_t operations_of(const profile::Profile& profile) {
  return profile.outcome ? profile.outcome->operations : 0;
}

std::vector<messages::MetricTotal> metric_totals(const profile::Profile& profile) {
  std::vector<messages::MetricTotal> all;
  all.reserve(profile.metrics.size());
  for (const profile::Metric& metric : profile.metrics) {
    all.push_back({metric.name, label_of(metric.name), metric.unit, metric.total});
    if (metric.error_bound > 0) all.back().error_bound = metric.error_bound;
    if (const std::int64_t operations = operations_of(profile);
        operations > 0 && metric.kind == profile::Metric::Kind::flow) {
      all.back().per_operation = static_cast<double>(metric.total) / static_cast<double>(operations);
    }
  }
  return all;
}

messages::RunInfo run_info(const profile::Profile& profile) {
  messages::RunInfo info{
      .title = profile.title,
      .state = profile.outcome ? messages::RunState::finished : messages::RunState::incomplete,
      .duration_ms = static_cast<double>(profile.duration_ns) / 1e6,
      .totals = metric_totals(profile),
      .test = profile.test,
      .build = profile.build,
      .notes = profile.notes,
      .knows = messages::Knowledge{.types = profile.knows_types,
                                   .sizes = profile.knows_sizes,
                                   .timeline = !profile.gauges.empty() || profile.collections.size() > 0,
                                   .time_ranges = profile.lacks_stacks() || profile.epochs.size() > 1,
                                   .native_code = profile.has_native_code,
                                   .lines = profile.has_lines,
                                   .machine_code = profile.has_addresses,
                                   .collections = profile.knows_collections,
                                   .snapshots = !profile.censuses.empty(),
                                   .instances = profile.knows_instances,
                                   .stacks = !profile.lacks_stacks()},
      .threads = thread_list(profile)};
  if (profile.sample_bytes > 0) info.sample_bytes = static_cast<std::int64_t>(profile.sample_bytes);
  if (profile.start_unix_ms > 0) info.start_unix_ms = profile.start_unix_ms;
  if (operations_of(profile) > 0) info.operations = operations_of(profile);
  if (!profile.outcome || profile.is_imported) return info;
  info.result = profile.outcome->result;
  if (profile.outcome->signal != 0) {
    info.signal = profile.outcome->signal;
  } else {
    info.exit_code = profile.outcome->exit_code;
  }
  return info;
}

void require_lines(const profile::Profile& profile) {
  if (!profile.has_lines && profile.has_frames()) {
    throw UserError("This profile has no source lines.",
                    "Build with debug information (-g, or a portable PDB) and profile again, or use the methods view.");
  }
}

}  // namespace heaplight::views
