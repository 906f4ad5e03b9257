#include "daemon/cli/report/view_text.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <filesystem>

#include "daemon/cli/report/summary_text.h"
#include "daemon/cli/text_table.h"
#include "daemon/views/figures.h"

namespace heaplight::cli {
namespace {

using Cell = TextTable::Cell;

Cell name_cell(const messages::FunctionInfo& function, std::int64_t depth) {
  // Deeper than this, indentation would push every name off the screen.
  constexpr std::int64_t deepest_indent = 40;
  std::string text(2 * std::min(depth, deepest_indent), ' ');
  if (depth > deepest_indent) text += fmt::format("[{}] ", depth);
  return {text + function.label, function.is_user ? Style::strong : Style::plain};
}

Cell place_cell(const messages::FunctionInfo& function) {
  if (function.is_user) return {place_text(function), Style::place};
  // A library's folders are long and the same on every row.
  return {std::filesystem::path(place_text(function)).filename(), Style::faint};
}

std::int64_t depth_of(const messages::TreeRow& row) { return row.depth; }
std::int64_t depth_of(const messages::MethodRow& /*row*/) { return 0; }

template <class View>
void print_rows(Console& console, const View& view, const messages::MetricTotal& metric) {
  if (view.row_count == 0) return console.line("Nothing to show.");
  const bool has_objects = metric.unit != "count" && !view.rows.empty() && view.rows.front().total_objects;
  TextTable table("rrrr--");
  std::vector<Cell> headings{{"Total"}, {"%"}, {"Self"}, {has_objects ? "Objects" : ""}, {"Function"}};
  for (Cell& heading : headings) heading.style = Style::faint;
  table.add(headings);
  for (const auto& row : view.rows) {
    table.add({{views::value_text(row.total, metric.unit)},
               {views::percent_text(row.percent)},
               {row.self > 0 ? views::value_text(row.self, metric.unit) : "-"},
               {has_objects ? views::count_text(*row.total_objects) : ""},
               name_cell(row, depth_of(row)),
               place_cell(row)});
  }
  table.print(console);
  if (const std::int64_t rest = view.row_count - std::ssize(view.rows); rest > 0) {
    console.line(console.styled(Style::faint, fmt::format("and {} more", views::count_text(rest))));
  }
}

/// A block's place across the graph.
std::string bar(const messages::FlameNode& node) {
  constexpr long cells = 30;
  const long first = std::min(std::lround(node.start * cells), cells - 1);
  const long end = std::max(std::lround((node.start + node.width) * cells), first + 1);
  std::string text;
  for (long cell = 0; cell < cells; ++cell) text += cell >= first && cell < end ? "█" : "·";
  return text;
}

}  // namespace

void print_view(Console& console, const messages::Flame& flame, const messages::MetricTotal& metric) {
  if (metric.total == 0) return console.line("Nothing to show.");
  TextTable table("lrrl--");
  for (const messages::FlameNode& node : flame.nodes) {
    table.add({{bar(node), node.is_user ? Style::warning : Style::faint},
               {views::value_text(node.total, metric.unit)},
               {views::percent_text(node.percent)},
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

void print_view(Console& console, const messages::Tree& tree, const messages::MetricTotal& metric) {
  print_rows(console, tree, metric);
}

void print_view(Console& console, const messages::MethodList& list, const messages::MetricTotal& metric) {
  print_rows(console, list, metric);
}

}  // namespace heaplight::cli
