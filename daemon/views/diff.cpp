#include "daemon/views/diff.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cstdlib>
#include <limits>

#include "daemon/views/charged_lines.h"
#include "daemon/views/comparison.h"
#include "daemon/views/method_list.h"
#include "protocol/error.h"

namespace heaplight::views {
namespace {

std::string shared_metric(const profile::Profile& profile, const std::optional<std::string>& wanted,
                          const std::vector<messages::MetricTotal>& totals) {
  std::vector<std::string> shared;
  for (const messages::MetricTotal& total : totals) {
    if (total.baseline_total) shared.push_back(total.name);
  }
  if (shared.empty()) {
    throw UserError("The two profiles have no metric in common.", "Compare two profiles of the same kind.");
  }
  if (!wanted) return shared.front();
  const std::string& name = profile.metric(wanted).name;
  if (std::ranges::count(shared, name) > 0) return name;
  throw UserError(fmt::format("The earlier profile has no metric `{}`.", name),
                  fmt::format("Use one that both have: {}.", fmt::join(shared, ", ")));
}

}  // namespace

messages::Diff diff(const profile::Profile& profile, const std::optional<std::string>& metric, const Context& context) {
  profile.require_stacks();
  context.baseline->require_stacks();
  messages::Diff result{.totals = compared_totals(profile, *context.baseline),
                        .notes = comparison_notes(profile, *context.baseline)};
  result.metric = shared_metric(profile, metric, result.totals);
  messages::MethodsParams params;
  params.query = {.metric = result.metric};
  params.sort = messages::SortColumn::total_change;
  result.rows = method_list(profile, params, context).rows;
  std::erase_if(result.rows, [](const auto& row) { return row.self_change == 0 && row.total_change == 0; });
  std::ranges::stable_sort(result.rows, std::greater(),
                           [](const auto& row) { return std::abs(row.self_change.value_or(0)); });
  // It ran along the rows in another order.
  for (messages::MethodRow& row : result.rows) row.sum_percent.reset();

  if (profile.has_lines || context.baseline->has_lines) {
    result.lines = changed_lines(Selection(profile, params.query, context, {.compared = Compared::lines}),
                                 std::numeric_limits<std::size_t>::max());
  }
  return result;
}

}  // namespace heaplight::views
