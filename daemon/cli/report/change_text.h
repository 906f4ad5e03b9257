// Changes since a baseline, as a terminal shows them.
#pragma once

#include <optional>
#include <span>
#include <string>

#include "daemon/cli/report/cells.h"

namespace heaplight::cli {

/// Of the tables in a summary, in characters.
inline constexpr std::size_t list_indent = 2;
inline constexpr std::size_t longest_code = 70;

/// "+1.2 MB", or a dash for none. Like the next, it is empty without a baseline.
Cell change_cell(std::optional<std::int64_t> change, const messages::MetricTotal& metric);
/// "-92.0%", or "new".
Cell change_percent_cell(std::optional<std::int64_t> change, std::optional<double> percent);
inline Cell change_percent_cell(const messages::Costs& costs) {
  return change_percent_cell(costs.total_change, costs.change_percent);
}

/// `heading` if the rows were compared, and otherwise nothing, so that the column takes no room.
template <class Row>
std::string change_heading(const std::vector<Row>& rows, const char* heading = "Change") {
  return !rows.empty() && rows.front().total_change ? heading : "";
}

/// Those that the baseline knows.
void print_changed_totals(Console& console, std::span<const messages::MetricTotal> totals);
void print_changed_lines(Console& console, std::span<const messages::SummaryLine> lines,
                         const messages::MetricTotal& metric);
void print_changed_functions(Console& console, std::span<const messages::MethodRow> rows,
                             const messages::MetricTotal& metric);

}  // namespace heaplight::cli
