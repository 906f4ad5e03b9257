#include "daemon/workspace/counter_census.h"

#include <algorithm>

#include "protocol/run.pb.h"

namespace heaplight::workspace {

bool needs_counter_census(const profile::Profile& profile) {
  return !profile.takes_censuses && profile.knows_types && std::ranges::count(profile.controls, "snapshot") > 0;
}

CounterCensus::SumsByKind CounterCensus::sums_of(const profile::Profile& profile) {
  constexpr std::pair<const char*, std::int64_t Sums::*> fields[] = {{"inuse_objects", &Sums::live_objects},
                                                                     {"inuse_space", &Sums::live_bytes},
                                                                     {"alloc_objects", &Sums::allocated_objects},
                                                                     {"alloc_space", &Sums::allocated_bytes}};
  SumsByKind sums;
  for (const auto& [name, field] : fields) {
    const profile::Metric* metric = profile.find_metric(name);
    if (metric == nullptr) continue;
    const std::vector<std::int64_t> values = profile.values_by_site(*metric, {0, profile.epochs.size()});
    for (std::size_t i = 0; i < values.size(); ++i) {
      const profile::Site& site = profile.sites[static_cast<profile::SiteId>(i)];
      if (values[i] != 0) sums[{site.type, site.thread}].*field += values[i];
    }
  }
  return sums;
}

records::Record CounterCensus::take(const profile::Builder& builder, const std::string& control,
                                    std::uint64_t time_ns) {
  const SumsByKind now = sums_of(*builder.snapshot());
  if (control == "reset") at_reset_ = now;
  records::Record record;
  records::Census& census = *record.mutable_census();
  census.set_time_ns(time_ns);
  census.set_control(control);
  census.set_is_collected(control == "collect");
  for (const auto& [kind, sums] : now) {
    const Sums& before = at_reset_[kind];
    if (sums.live_objects == 0 && sums.live_bytes == 0 && sums.allocated_objects == before.allocated_objects) continue;
    census.add_types(builder.number_in_records(kind.first));
    census.add_threads(static_cast<std::uint32_t>(kind.second));
    census.add_counts(sums.live_objects);
    census.add_bytes(sums.live_bytes);
    census.add_accumulated_counts(sums.allocated_objects - before.allocated_objects);
    census.add_accumulated_bytes(sums.allocated_bytes - before.allocated_bytes);
    census.add_is_traced(true);
  }
  return record;
}

}  // namespace heaplight::workspace
