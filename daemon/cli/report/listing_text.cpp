#include <fmt/format.h>

#include <algorithm>

#include "daemon/cli/report/cells.h"
#include "daemon/cli/report/change_text.h"
#include "daemon/cli/report/view_text.h"
#include "daemon/views/figures.h"

namespace heaplight::cli {
namespace {

using messages::MetricTotal;
using views::percent_text;

void print_listing(Console& console, const messages::ListingRow& row, const MetricTotal& metric) {
  console.line(
      fmt::format("{}  {}", console.styled(Style::strong, row.label), console.styled(Style::place, place_text(row))));
  console.line(
      console.styled(Style::faint, fmt::format("Self {}, total {} ({})", views::value_text(row.self, metric.unit),
                                               views::value_text(row.total, metric.unit), percent_text(row.percent))));
  if (row.total_change.value_or(0) != 0) {
    const Cell change = change_cell(row.total_change, metric);
    console.line(console.styled(change.style,
                                fmt::format("{} ({}) since the baseline", change.text, change_percent_cell(row).text)));
  }
  if (row.problem) console.explain(Style::warning, "Warning:", row.problem->cause, row.problem->next_step);
  if (row.lines.empty()) return;
  const bool is_machine_code =
      std::ranges::any_of(row.lines, [](const auto& line) { return line.address.has_value(); });
  TextTable table("rrr-", 2);
  table.add(heading_cells({"Self", "Total", is_machine_code ? "Address" : "Line"}));
  const messages::ListingLine* previous = nullptr;
  for (const messages::ListingLine& line : row.lines) {
    if (is_machine_code && !line.address) {
      const std::string& file = line.source->file;
      table.add({{},
                 {},
                 {},
                 {fmt::format("{}:{}  {}", file.substr(file.rfind('/') + 1), line.source->line, code_text(line.text)),
                  Style::place}});
      continue;
    }
    if (!is_machine_code && previous != nullptr && previous->source->line + 1 != line.source->line) {
      table.add({{},
                 {},
                 {"…", Style::faint},
                 {previous->source->file != line.source->file ? shown_path(line.source->file) : "", Style::place}});
    }
    previous = &line;
    const bool has_cost = line.total != 0 || line.self != 0;
    table.add({has_cost ? value_cell(line.self, metric) : Cell(),
               has_cost ? value_cell(line.total, metric) : Cell(),
               {line.address ? *line.address : std::to_string(line.source->line), Style::faint},
               {(is_machine_code ? "  " : "") + code_text(line.text), has_cost ? Style::strong : Style::plain}});
    for (const std::string& remark : line.remarks.value_or(std::vector<std::string>())) {
      const std::string code = code_text(line.text);
      table.add({{}, {}, {}, {code.substr(0, code.find_first_not_of(' ')) + "↳ " + remark, Style::faint}});
    }
  }
  table.print(console);
}

}  // namespace

void print_view(Console& console, const messages::Listing& listing, const MetricTotal& metric) {
  for (const messages::ListingRow& row : listing.rows) {
    if (&row != &listing.rows.front()) console.line();
    print_listing(console, row, metric);
  }
  print_rest(console, listing.rows.size(), listing.row_count);
}

}  // namespace heaplight::cli
