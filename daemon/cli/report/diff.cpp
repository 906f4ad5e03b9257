#include "daemon/cli/report/diff.h"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <limits>

#include "daemon/cli/report/change_text.h"
#include "daemon/cli/report/compared_runs.h"
#include "daemon/cli/report/summary_text.h"
#include "daemon/views/diff.h"
#include "daemon/views/figures.h"
#include "daemon/workspace/view_context.h"
#include "protocol/generated/messages_json.h"

namespace heaplight::cli {
namespace {

constexpr std::int64_t default_rows = 10;

template <class Row>
std::span<const Row> first_rows(const std::vector<Row>& rows, std::int64_t limit) {
  return std::span(rows).first(std::min(std::ssize(rows), limit));
}

void print_diff(Console& console, const messages::Diff& diff, const DiffOptions& options) {
  console.line(console.styled(Style::strong, fmt::format("From {} to {}", shown_path(options.before.location),
                                                         shown_path(options.after.location))));
  console.line();
  print_changed_totals(console, diff.totals);
  const messages::MetricTotal& metric = *std::ranges::find(diff.totals, diff.metric, &messages::MetricTotal::name);
  const std::int64_t limit = options.limit.value_or(default_rows);
  print_changed_lines(console, first_rows(diff.lines, limit), metric);
  if (std::ssize(diff.lines) > limit) print_rest(console, limit, std::ssize(diff.lines));
  print_changed_functions(console, first_rows(diff.rows, limit), metric);
  if (std::ssize(diff.rows) > limit) print_rest(console, limit, std::ssize(diff.rows));
  if (!diff.lines.empty() || !diff.rows.empty()) return;
  console.line();
  console.line(console.styled(Style::plain, fmt::format("Nothing changed in {}.", views::in_sentence(metric.label))));
}

}  // namespace

int execute(const DiffOptions& options) {
  if (options.limit.value_or(0) < 0) throw UserError("--limit is negative.", "Give a number of rows.");
  const ComparedRuns runs = open_runs(options.after, options.before, options.metric);
  views::Context context = workspace::view_context(*runs.profile, options.after.source_roots);
  context.baseline = runs.baseline;
  messages::Diff diff = views::diff(*runs.profile, options.metric, context);
  diff.notes = runs.notes;
  warn_about(diff.notes);

  Console console(STDOUT_FILENO);
  if (options.json) {
    const std::int64_t limit = options.limit.value_or(std::numeric_limits<std::int64_t>::max());
    diff.rows.resize(first_rows(diff.rows, limit).size());
    diff.lines.resize(first_rows(diff.lines, limit).size());
    console.line(messages::to_json_text(diff));
  } else {
    print_diff(console, diff, options);
  }
  console.flush();
  return 0;
}

}  // namespace heaplight::cli
