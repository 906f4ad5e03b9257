#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "daemon/cli/report/cells.h"
#include "daemon/cli/report/change_text.h"
#include "daemon/cli/report/view_text.h"
#include "daemon/views/figures.h"

namespace heaplight::cli {
namespace {

using Bars = std::vector<messages::TimelineCollection>;

constexpr long bar_cells = 30;
constexpr std::size_t chart_columns = 60;
constexpr long chart_rows = 8;

std::string reading_text(double value, const messages::Series& series) {
  if (series.name == "objects_change") return value == 0 ? "0%" : fmt::format("{:+.1f}%", value);
  return series.unit == "percent" ? fmt::format("{:.0f}%", value) : views::value_text(std::llround(value), series.unit);
}

std::string time_text(double time_ms) {
  return time_ms < 10'000 ? fmt::format("{:.3f} ms", time_ms) : fmt::format("{:.3f} s", time_ms / 1000);
}

/// Of `time_ms`, in a chart of `times_ms`.
std::size_t column_at(double time_ms, const std::vector<double>& times_ms) {
  const double share = (time_ms - times_ms.front()) / std::max(times_ms.back() - times_ms.front(), 1e-9);
  return std::min(static_cast<std::size_t>(std::clamp(share, 0.0, 1.0) * chart_columns), chart_columns - 1);
}

/// A tick in each column in which a collection began.
std::string collection_ticks(const messages::Timeline& timeline) {
  std::string ticks(chart_columns, ' ');
  for (const messages::TimelineCollection& bar : timeline.collections.value_or(Bars())) {
    ticks[column_at(bar.start_ms, timeline.times_ms)] = '|';
  }
  return ticks.substr(0, ticks.find_last_not_of(' ') + 1);
}

void print_collection_count(Console& console, const Bars& bars) {
  std::int64_t count = 0;
  for (const messages::TimelineCollection& bar : bars) count += bar.count;
  console.line(fmt::format("Garbage collections: {}.{}", views::count_text(count),
                           count > 0 ? " List them with --view collections." : ""));
}

/// The highest value that holds at any moment of each column.
std::vector<double> column_heights(const std::vector<double>& times_ms, const std::vector<double>& values) {
  const auto column_of = [&](std::size_t point) { return column_at(times_ms[point], times_ms); };
  std::vector<double> heights(chart_columns);
  for (std::size_t point = 0; point < values.size(); ++point) {
    const std::size_t last = point + 1 < values.size() ? column_of(point + 1) : chart_columns - 1;
    for (std::size_t column = column_of(point); column <= last; ++column)
      heights[column] = std::max(heights[column], values[point]);
  }
  return heights;
}

void print_chart(Console& console, const messages::Timeline& timeline) {
  const std::vector<double>& times_ms = timeline.times_ms;
  const auto shown =
      std::ranges::find_if(timeline.series, [](const auto& any) { return !any.is_hidden.value_or(false); });
  const messages::Series& series = shown != timeline.series.end() ? *shown : timeline.series.front();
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
    table.add({{has_label ? reading_text(row == 0 ? 0 : top, series) : "", Style::faint}, {text, Style::place}});
  }
  if (const std::string ticks = collection_ticks(timeline); !ticks.empty()) {
    table.add({{"GC", Style::faint}, {ticks, Style::warning}});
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
  if (!chart.times_ms.empty()) print_chart(console, chart);
  if (chart.collections) print_collection_count(console, *chart.collections);
  if (chart.times_ms.empty()) return print_rest(console, 0, 0);
  console.line();

  TextTable readings(std::string(table.series.size() + 1, 'r'));
  std::vector<std::string> headings{"Time"};
  for (const messages::Series& series : table.series) headings.push_back(series.label);
  readings.add(heading_cells(headings));
  for (std::size_t point = 0; point < table.times_ms.size(); ++point) {
    std::vector<Cell> row{{time_text(table.times_ms[point])}};
    for (const messages::Series& series : table.series) row.push_back({reading_text(series.values[point], series)});
    readings.add(std::move(row));
  }
  readings.print(console);
  if (!table.marks.empty()) console.line();
  for (const messages::TimelineMark& mark : table.marks) {
    console.line(console.styled(Style::warning, fmt::format("{} at {}", mark.label, time_text(mark.time_ms))));
  }
}

}  // namespace heaplight::cli
