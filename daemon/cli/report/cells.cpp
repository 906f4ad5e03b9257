#include "daemon/cli/report/cells.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "daemon/views/figures.h"

namespace heaplight::cli {

std::string place_text(const messages::FunctionInfo& function) {
  if (function.source) return fmt::format("{}:{}", shown_path(function.source->file), function.source->line);
  return function.module.empty() ? "" : '[' + function.module + ']';
}

Cell place_cell(const messages::FunctionInfo& function) {
  const std::string place = place_text(function);
  if (function.is_user) return {place, Style::place};
  // A library's folders are long and the same on every row.
  return {place.substr(place.rfind('/') + 1), Style::faint};
}

Cell name_cell(const messages::FunctionInfo& function, std::int64_t depth) {
  // Deeper than this, indentation would push every name off the screen.
  constexpr std::int64_t deepest_indent = 40;
  std::string text(2 * std::min(depth, deepest_indent), ' ');
  if (depth > deepest_indent) text += fmt::format("[{}] ", depth);
  return {text + function.label, function.is_user ? Style::strong : Style::plain};
}

Cell value_cell(std::int64_t value, const messages::MetricTotal& metric) {
  return {value != 0 ? views::value_text(value, metric.unit) : "-"};
}

Cell average_cell(const messages::Costs& costs) {
  return {costs.average_size ? views::bytes_text(std::llround(*costs.average_size)) : ""};
}

Cell kind_cell(std::optional<messages::TypeKind> kind) {
  constexpr const char* texts[] = {"value", "reference", "array of values", "array of references"};
  return {kind ? texts[static_cast<std::size_t>(*kind)] : "", Style::faint};
}

std::string code_text(const std::string& code) {
  std::string text;
  for (const char letter : code) text.append(letter == '\t' ? 4 : 1, letter == '\t' ? ' ' : letter);
  return text;
}

std::vector<Cell> heading_cells(const std::vector<std::string>& headings) {
  std::vector<Cell> cells;
  cells.reserve(headings.size());
  for (const std::string& heading : headings) cells.push_back({heading, Style::faint});
  return cells;
}

std::string bar(double start, double end, long cells) {
  const auto cell_at = [&](double share) { return std::lround(share * static_cast<double>(cells)); };
  const long first = std::min(cell_at(start), cells - 1);
  // However little there is, it shows.
  const long after = end > start ? std::max(cell_at(end), first + 1) : first;
  std::string text;
  for (long cell = 0; cell < cells; ++cell) text += cell >= first && cell < after ? "█" : "·";
  return text;
}

void print_rest(Console& console, std::size_t shown, std::int64_t row_count) {
  const std::int64_t rest = row_count - static_cast<std::int64_t>(shown);
  if (row_count == 0) console.line("Nothing to show.");
  if (rest > 0) console.line(console.styled(Style::faint, fmt::format("and {} more", views::count_text(rest))));
}

}  // namespace heaplight::cli
