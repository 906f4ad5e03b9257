#include "daemon/views/summary.h"

#include <algorithm>
#include <utility>

#include "daemon/profile/moment.h"
#include "daemon/views/advice.h"
#include "daemon/views/charged_lines.h"
#include "daemon/views/comparison.h"
#include "daemon/views/selection.h"

namespace heaplight::views {

namespace {

void add_baseline_totals(std::vector<messages::MetricTotal>& totals, const profile::Profile& profile,
                         messages::Query query, const Context& context) {
  // A selection compares only in a metric that both runs know, and then has the totals of all of those.
  const std::vector<messages::MetricTotal> whole = compared_totals(profile, *context.baseline);
  const auto shared = std::ranges::find_if(whole, [](const auto& total) { return total.baseline_total.has_value(); });
  if (shared == whole.end()) return;
  query.metric = shared->name;
  const Selection selection(profile, query, context);
  for (const profile::Metric& metric : profile.metrics) {
    messages::MetricTotal& total = totals[metric.column];
    total.baseline_total = selection.baseline_total(metric);
    total.change_percent = change_percent(total.total, total.baseline_total.value_or(0));
  }
}

}  // namespace

messages::Summary summary(const profile::Profile& profile, const messages::ViewParams& params, const Context& context) {
  if (profile.lacks_stacks()) return {};
  messages::Query query = params.query.value_or(messages::Query());
  // The lines are the user's anyway, and the advice has to see what the library did for them.
  query.just_my_code = false;
  constexpr Presentation by_line{.compared = Compared::lines};
  const Selection selection(profile, query, context, by_line);
  messages::Summary result{metric_totals(profile), top_lines(selection, selection.call_tree())};
  for (const profile::Metric& metric : profile.metrics) {
    messages::MetricTotal& total = result.totals[metric.column];
    total.total = selection.total(metric);
    // Nothing tells how many of the operations fall in a part of the time.
    if (query.from_ms || query.to_ms) total.per_operation.reset();
    if (total.per_operation) {
      total.per_operation = static_cast<double>(total.total) / static_cast<double>(operations_of(profile));
    }
  }
  const auto lines_in = [&](const char* metric) -> std::optional<std::vector<messages::SummaryLine>> {
    if (profile.find_metric(metric) == nullptr) return std::nullopt;
    messages::Query other = query;
    other.metric = metric;
    const Selection in_metric(profile, other, context, by_line);
    return top_lines(in_metric, in_metric.call_tree());
  };
  if (auto lines = lines_in("inuse_space")) result.in_use_lines = std::move(*lines);
  result.leak_lines = lines_in("leak_space");
  result.temporary_lines = lines_in("temporary_objects");
  if (!context.baseline) {
    result.advice = advice(selection, query, profile, result);
    return result;
  }

  if (selection.compares()) {
    result.changed_lines = changed_lines(selection, most_summary_lines);
  }
  add_baseline_totals(result.totals, profile, query, context);
  if (query.baseline != profile::range_start) result.baseline_notes = comparison_notes(profile, *context.baseline);
  Context alone = context;
  alone.baseline = nullptr;
  result.advice = advice(Selection(profile, query, alone), query, profile, result);
  return result;
}

}  // namespace heaplight::views
