#include "daemon/profile/profile.h"

#include <fmt/format.h>

#include <algorithm>

#include "protocol/error.h"
#include "protocol/run.pb.h"

namespace heaplight::profile {

const Metric* Profile::find_metric(const std::string& name) const {
  const auto found = std::ranges::find(metrics, name, &Metric::name);
  return found != metrics.end() ? &*found : nullptr;
}

const Metric& Profile::metric(const std::optional<std::string>& name) const {
  if (!name) return metrics.front();
  if (const Metric* found = find_metric(*name)) return *found;
  std::string names;
  for (const Metric& known : metrics) names += (names.empty() ? "" : ", ") + known.name;
  throw UserError(fmt::format("This run has no metric `{}`.", *name), fmt::format("Use one of: {}.", names));
}

std::vector<std::int64_t> Profile::values_by_stack(const Metric& metric) const {
  std::vector<std::int64_t> values(stacks.size());
  const auto add = [&](const auto& site_ids, const records::Column& column) {
    for (int i = 0; i < column.values_size(); ++i) values[index(sites[SiteId{site_ids[i]}].stack)] += column.values(i);
  };
  if (metric.table) add(metric.table->sites(), metric.table->column());
  for (const auto& epoch : epochs) {
    for (const records::Column& column : epoch->columns()) {
      if (column.metric() == metric.column) add(epoch->sites(), column);
    }
  }
  // A live run may count a free on one thread just before the allocation on another.
  for (std::int64_t& value : values) value = std::max<std::int64_t>(value, 0);
  return values;
}

}  // namespace heaplight::profile
