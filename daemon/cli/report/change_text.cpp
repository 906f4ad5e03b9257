#include "daemon/cli/report/change_text.h"

#include <fmt/format.h>

#include <cmath>

#include "daemon/views/figures.h"

namespace heaplight::cli {
namespace {

using messages::MetricTotal;

Style style_of(std::int64_t change) { return change > 0 ? Style::bad : Style::good; }

/// A row's total in each run, and its change.
std::vector<Cell> total_cells(const messages::Costs& costs, const MetricTotal& metric) {
  return {change_cell(costs.total_change, metric), change_percent_cell(costs),
          value_cell(costs.total - costs.total_change.value_or(0), metric), value_cell(costs.total, metric)};
}

}  // namespace

Cell change_cell(std::optional<std::int64_t> change, const MetricTotal& metric) {
  if (!change) return {};
  if (*change == 0) return {"-"};
  return {(*change > 0 ? "+" : "") + views::value_text(*change, metric.unit), style_of(*change)};
}

Cell change_percent_cell(std::optional<std::int64_t> change, std::optional<double> percent) {
  if (!change || *change == 0) return {};
  if (!percent) return {"new", style_of(*change)};
  const double size = std::abs(*percent);
  if (size < 0.05) return {"<0.1%", style_of(*change)};
  const std::string amount = size >= 100 ? fmt::format("{:.0f}%", size) : views::percent_text(size);
  return {(*change > 0 ? '+' : '-') + amount, style_of(*change)};
}

void print_changed_totals(Console& console, std::span<const MetricTotal> totals) {
  TextTable table("lrrrr", list_indent);
  table.add(heading_cells({"", "Before", "After", "Change"}));
  for (const MetricTotal& total : totals) {
    if (!total.baseline_total) continue;
    const std::int64_t change = total.total - *total.baseline_total;
    table.add({{total.label},
               {views::value_text(*total.baseline_total, total.unit)},
               {views::value_text(total.total, total.unit), Style::strong},
               change_cell(change, total),
               change_percent_cell(change, total.change_percent)});
  }
  table.print(console);
}

void print_changed_lines(Console& console, std::span<const messages::SummaryLine> lines, const MetricTotal& metric) {
  if (lines.empty()) return;
  TextTable table("rrrrl--", list_indent);
  table.add(heading_cells({"Change", "", "Before", "After", "Line", "Function"}));
  for (const messages::SummaryLine& line : lines) {
    std::vector<Cell> cells = total_cells(line, metric);
    const bool is_removed = !line.source && line.total == 0;
    cells.insert(cells.end(), {is_removed ? Cell{"removed", Style::faint} : place_cell(line),
                               {line.label},
                               {views::shortened(code_text(line.code.value_or("")), longest_code), Style::faint}});
    table.add(std::move(cells));
  }
  console.line();
  console.line(console.styled(Style::strong, "Lines that changed in " + views::in_sentence(metric.label)));
  table.print(console);
}

void print_changed_functions(Console& console, std::span<const messages::MethodRow> rows, const MetricTotal& metric) {
  if (rows.empty()) return;
  TextTable table("rrrrr--", list_indent);
  table.add(heading_cells({"Flat change", "Cum change", "", "Cum before", "Cum after", "Function"}));
  for (const messages::MethodRow& row : rows) {
    std::vector<Cell> cells = total_cells(row, metric);
    cells.insert(cells.begin(), change_cell(row.self_change, metric));
    cells.insert(cells.end(), {name_cell(row), place_cell(row)});
    table.add(std::move(cells));
  }
  console.line();
  console.line(console.styled(Style::strong, "Functions that changed in " + views::in_sentence(metric.label)));
  table.print(console);
}

}  // namespace heaplight::cli
