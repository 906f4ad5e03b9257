#include "daemon/profile/profile.h"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>

#include "protocol/error.h"
#include "protocol/run.pb.h"

namespace heaplight::profile {

void Profile::require_stacks() const {
  if (!lacks_stacks()) return;
  throw UserError(fmt::format("{} has no stacks: it tells only of the garbage collector's work.", title),
                  "Look at its collections or its timeline. To see what allocates, profile the program.");
}

std::vector<const Remark*> Profile::remarks_at(FileId file, std::uint32_t line) const {
  std::vector<const Remark*> found;
  for (std::size_t i = 0; i < remarks.size(); ++i) {
    const Remark& remark = remarks[static_cast<RemarkId>(i)];
    if (remark.file == file && remark.line == line) found.push_back(&remark);
  }
  return found;
}

const Metric* Profile::find_metric(const std::string& name) const {
  const auto found = std::ranges::find(metrics, name, &Metric::name);
  return found != metrics.end() ? &*found : nullptr;
}

const Metric& Profile::metric(const std::optional<std::string>& name) const {
  require_stacks();
  if (!name) return metrics.front();
  if (const Metric* found = find_metric(*name)) return *found;
  std::size_t number = 0;
  const char* const last = name->data() + name->size();
  if (const auto [end, error] = std::from_chars(name->data(), last, number);
      error == std::errc() && end == last && number < metrics.size()) {
    const std::size_t place = std::min(default_metric_index, metrics.size() - 1);
    return metrics[number == place ? 0 : number < place ? number + 1 : number];
  }
  std::string names;
  for (const Metric& known : metrics) names += (names.empty() ? "" : ", ") + known.name;
  throw UserError(fmt::format("This run has no metric `{}`.", *name), fmt::format("Use one of: {}.", names));
}

std::vector<std::int64_t> Profile::values_by_site(const Metric& metric, EpochRange range) const {
  std::vector<std::int64_t> values(sites.size());
  const auto add = [&](const auto& site_ids, const records::Column& column) {
    for (int i = 0; i < column.values_size(); ++i) values[site_ids[i]] += column.values(i);
  };
  if (metric.table) add(metric.table->sites(), metric.table->column());
  const bool is_level = metric.kind == Metric::Kind::level;
  for (std::size_t i = is_level ? 0 : range.begin; i < range.end; ++i) {
    for (const records::Column& column : epochs[i]->columns()) {
      if (column.metric() == metric.column) add(epochs[i]->sites(), column);
    }
  }
  // Before its end, a run may have counted a free on one thread but not yet the allocation on another.
  if (is_level && (!outcome || range.end < epochs.size())) {
    for (std::int64_t& value : values) value = std::max<std::int64_t>(value, 0);
  }
  return values;
}

std::vector<std::int64_t> Profile::values_by_stack(const Metric& metric) const {
  const std::vector<std::int64_t> by_site = values_by_site(metric, {0, epochs.size()});
  std::vector<std::int64_t> values(stacks.size());
  for (std::size_t i = 0; i < by_site.size(); ++i) values[index(sites[static_cast<SiteId>(i)].stack)] += by_site[i];
  return values;
}

std::vector<std::uint64_t> Profile::epoch_ends_ns() const {
  std::vector<std::uint64_t> ends;
  ends.reserve(epochs.size());
  for (const auto& epoch : epochs) ends.push_back(std::max(epoch->end_ns(), ends.empty() ? 0 : ends.back()));
  return ends;
}

}  // namespace heaplight::profile
