#include "daemon/views/summary.h"

#include <utility>

#include "daemon/views/advice.h"
#include "daemon/views/charged_lines.h"
#include "daemon/views/selection.h"

namespace heaplight::views {

messages::Summary summary(const profile::Profile& profile, const messages::ViewParams& params, const Context& context) {
  messages::Query query = params.query.value_or(messages::Query());
  // The lines are the user's anyway, and the advice has to see what the library did for them.
  query.just_my_code = false;
  const Selection selection(profile, query, context);
  messages::Summary result{metric_totals(profile), top_lines(selection, selection.weights())};
  for (const profile::Metric& metric : profile.metrics) result.totals[metric.column].total = selection.total(metric);
  const auto lines_in = [&](const char* metric) -> std::optional<std::vector<messages::SummaryLine>> {
    if (profile.find_metric(metric) == nullptr) return std::nullopt;
    messages::Query other = query;
    other.metric = metric;
    const Selection in_metric(profile, other, context);
    return top_lines(in_metric, in_metric.weights());
  };
  if (auto lines = lines_in("inuse_space")) result.in_use_lines = std::move(*lines);
  result.temporary_lines = lines_in("temporary_objects");
  result.advice = advice(selection, query, profile, result);
  return result;
}

}  // namespace heaplight::views
