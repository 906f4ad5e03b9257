#include "daemon/profile/moment.h"

#include <memory>
#include <utility>

#include "protocol/run.pb.h"

namespace heaplight::profile {

Profile as_of(const Profile& profile, std::size_t epoch_count, std::optional<ThreadId> thread) {
  Profile moment = profile;
  std::erase_if(moment.metrics, [](const Metric& metric) { return metric.kind == Metric::Kind::table; });
  moment.duration_ns = epoch_count > 0 ? profile.epoch_ends_ns()[epoch_count - 1] : 0;

  const auto sums = std::make_shared<records::Epoch>();
  sums->set_end_ns(moment.duration_ns);
  for (std::uint32_t site = 0; site < profile.sites.size(); ++site) {
    if (!thread || profile.sites[SiteId{site}].thread == *thread) sums->add_sites(site);
  }
  for (Metric& metric : moment.metrics) {
    const std::vector<std::int64_t> values = profile.values_by_site(metric, {0, epoch_count});
    records::Column& column = *sums->add_columns();
    column.set_metric(metric.column);
    metric.total = 0;
    for (const std::uint32_t site : sums->sites()) {
      column.add_values(values[site]);
      metric.total += values[site];
    }
  }
  moment.epochs = {sums};
  return moment;
}

}  // namespace heaplight::profile
