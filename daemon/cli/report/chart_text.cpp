#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "daemon/cli/report/cells.h"
#include "daemon/cli/report/change_text.h"
#include "daemon/cli/report/view_text.h"
#include "daemon/views/figures.h"

namespace heaplight::cli {
namespace {

constexpr long bar_cells = 30;
constexpr std::size_t chart_columns = 60;
constexpr long chart_rows = 8;

std::string reading_text(double value, const std::string& unit) {
  if (unit == "percent") return value == 0 ? "0%" : fmt::format("{:+.1f}%", value);
  return views::value_text(std::llround(value), unit);
}

std::string time_text(double time_ms) { return fmt::format("{:.3f} ms", time_ms); }

/// The highest value that holds at any moment of each column.
std::vector<double> column_heights(const std::vector<double>& times_ms, const std::vector<double>& values) {
  const double span_ms = std::max(times_ms.back() - times_ms.front(), 1e-9);
  const auto column_of = [&](std::size_t point) {
    return std::min(static_cast<std::size_t>((times_ms[point] - times_ms.front()) / span_ms * chart_columns),
                    chart_columns - 1);
  };
  std::vector<double> heights(chart_columns);
  for (std::size_t point = 0; point < values.size(); ++point) {
    const std::size_t last = point + 1 < values.size() ? column_of(point + 1) : chart_columns - 1;
    for (std::size_t column = column_of(point); column <= last; ++column)
      heights[column] = std::max(heights[column], values[point]);
  }
  return heights;
}

void print_chart(Console& console, const std::vector<double>& times_ms, const messages::Series& series) {
  constexpr const char* eighths[] = {" ", "▁", "▂", "▃", "▄", "▅", "▆", "▇", "█"};
  const std::vector<double> heights = column_heights(times_ms, series.values);
  const double top = *std::ranges::max_element(heights);
  TextTable table("r-");
  for (long row = chart_rows - 1; row >= 0; --row) {
    std::string text;
    for (const double height : heights) {
      const long filled = std::lround(std::ceil(height / std::max(top, 1.0) * chart_rows * 8));
      text += eighths[std::clamp(filled - 8 * row, 0L, 8L)];
    }
    const bool has_label = row == 0 || row == chart_rows - 1;
    table.add({{has_label ? reading_text(row == 0 ? 0 : top, series.unit) : "", Style::faint}, {text, Style::place}});
  }
  const std::string start = time_text(times_ms.front());
  table.add(
      {{}, {fmt::format("{}{:>{}}", start, time_text(times_ms.back()), chart_columns - start.size()), Style::faint}});
  console.line(console.styled(Style::strong, series.label));
  table.print(console);
}

}  // namespace

void print_view(Console& console, const messages::Flame& flame, const messages::MetricTotal& metric) {
  if (flame.nodes.size() < 2 && metric.total == 0) return print_rest(console, 0, 0);
  TextTable table("lrrrrl--");
  for (const messages::FlameNode& node : flame.nodes) {
    table.add({{bar(node.start, node.start + node.width, bar_cells), node.is_user ? Style::warning : Style::faint},
               {views::value_text(node.total, metric.unit)},
               {views::percent_text(node.percent)},
               change_cell(node.total_change, metric),
               change_percent_cell(node),
               {node.is_match ? "*" : "", Style::good},
               name_cell(node, node.depth),
               place_cell(node)});
  }
  table.print(console);
  if (!flame.matched) return;
  const std::string matched = console.styled(Style::strong, views::value_text(*flame.matched, metric.unit));
  console.line(fmt::format("* marks a match. Their stacks hold {} ({}).", matched,
                           views::percent_text(flame.matched_percent.value_or(0))));
}

void print_view(Console& console, const messages::Sizes& sizes) {
  if (sizes.rows.empty()) return print_rest(console, 0, 0);
  TextTable table("rrrrr-");
  table.add(heading_cells({"From", "To", "Objects", "%", "Bytes"}));
  for (const messages::SizeRow& row : sizes.rows) {
    table.add({{views::count_text(row.min_bytes)},
               {views::count_text(row.max_bytes)},
               {views::count_text(row.objects)},
               {views::percent_text(row.percent)},
               {views::bytes_text(row.bytes)},
               {bar(0, row.percent / 100, bar_cells), Style::place}});
  }
  table.print(console);
}

void print_view(Console& console, const messages::Timeline& chart, const messages::Timeline& table) {
  if (chart.times_ms.empty()) return print_rest(console, 0, 0);
  print_chart(console, chart.times_ms, chart.series.front());
  console.line();

  TextTable readings(std::string(table.series.size() + 1, 'r'));
  std::vector<std::string> headings{"Time"};
  for (const messages::Series& series : table.series) headings.push_back(series.label);
  readings.add(heading_cells(headings));
  for (std::size_t point = 0; point < table.times_ms.size(); ++point) {
    std::vector<Cell> row{{time_text(table.times_ms[point])}};
    for (const messages::Series& series : table.series)
      row.push_back({reading_text(series.values[point], series.unit)});
    readings.add(std::move(row));
  }
  readings.print(console);
  if (!table.marks.empty()) console.line();
  for (const messages::TimelineMark& mark : table.marks) {
    console.line(console.styled(Style::warning, fmt::format("{} at {}", mark.label, time_text(mark.time_ms))));
  }
}

}  // namespace heaplight::cli
