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

/// The columns that go beside a metric in bytes or objects: the other of the two, and the average size.
class PairColumns {
 public:
  template <class Row>
  PairColumns(const std::vector<Row>& rows, const MetricTotal& metric)
      : is_known_(!rows.empty() && rows.front().total_bytes && rows.front().total_objects),
        is_by_count_(metric.unit == "count") {}

  [[nodiscard]] std::string other_heading() const { return !is_known_ ? "" : is_by_count_ ? "Bytes" : "Objects"; }
  [[nodiscard]] std::string average_heading() const { return is_known_ ? "Average" : ""; }
  [[nodiscard]] Cell other(const messages::Costs& costs) const {
    if (!is_known_) return {};
    return {is_by_count_ ? views::bytes_text(*costs.total_bytes) : views::count_text(*costs.total_objects)};
  }

 private:
  bool is_known_;
  bool is_by_count_;
};

void add_calls(TextTable& table, const std::vector<messages::PeekCall>& calls, const char* arrow,
               const MetricTotal& metric) {
  for (const messages::PeekCall& call : calls) {
    table.add({{},
               value_cell(call.total, metric),
               {percent_text(call.percent_of_function)},
               change_cell(call.total_change, metric),
               change_percent_cell(call),
               {fmt::format("  {} {}{}", arrow, call.label, call.is_inlined ? " (inline)" : "")}});
  }
}

/// `table` has the rows of `page`, under its headings.
template <class Page>
void print_page(Console& console, const TextTable& table, const Page& page) {
  if (!page.rows.empty()) table.print(console);
  print_rest(console, page.rows.size(), page.row_count);
}

}  // namespace

void print_view(Console& console, const messages::Tree& tree, const MetricTotal& metric) {
  const PairColumns pair(tree.rows, metric);
  TextTable table("rrrrrrrl--");
  table.add(heading_cells({"Total", "%", change_heading(tree.rows), "", "Self", pair.other_heading(),
                           pair.average_heading(), "", "Function"}));
  for (const messages::TreeRow& row : tree.rows) {
    const bool is_heading = row.kind && row.kind != messages::RowKind::function;
    table.add({{views::value_text(row.total, metric.unit)},
               {percent_text(row.percent)},
               change_cell(row.total_change, metric),
               change_percent_cell(row),
               value_cell(row.self, metric),
               pair.other(row),
               average_cell(row),
               {row.is_hot.value_or(false) ? ">" : "", Style::bad},
               name_cell(row, row.depth),
               is_heading ? Cell() : place_cell(row)});
  }
  print_page(console, table, tree);
  if (tree.hot_row) console.line(console.styled(Style::faint, "> marks the hot path."));
}

void print_view(Console& console, const messages::MethodList& list, const MetricTotal& metric) {
  const PairColumns pair(list.rows, metric);
  TextTable table("rrrrrrrrrr--");
  table.add(heading_cells({"Flat", "Flat%", "Sum%", change_heading(list.rows), "Cum", "Cum%", change_heading(list.rows),
                           "", pair.other_heading(), pair.average_heading(), "Function"}));
  for (const messages::MethodRow& row : list.rows) {
    table.add({value_cell(row.self, metric),
               {percent_text(row.self_percent.value_or(0))},
               {percent_text(row.sum_percent.value_or(0))},
               change_cell(row.self_change, metric),
               value_cell(row.total, metric),
               {percent_text(row.percent)},
               change_cell(row.total_change, metric),
               change_percent_cell(row),
               pair.other(row),
               average_cell(row),
               name_cell(row),
               place_cell(row)});
  }
  print_page(console, table, list);
}

void print_view(Console& console, const messages::LineList& list, const MetricTotal& metric) {
  const PairColumns pair(list.rows, metric);
  TextTable table("rrrrrrrrl--");
  table.add(heading_cells({"Self", change_heading(list.rows), "Total", "%", change_heading(list.rows), "",
                           pair.other_heading(), pair.average_heading(), "Line", "Function"}));
  for (const messages::LineRow& row : list.rows) {
    table.add({value_cell(row.self, metric),
               change_cell(row.self_change, metric),
               value_cell(row.total, metric),
               {percent_text(row.percent)},
               change_cell(row.total_change, metric),
               change_percent_cell(row),
               pair.other(row),
               average_cell(row),
               place_cell(row),
               name_cell(row),
               {views::shortened(code_text(row.code.value_or("")), 80), Style::faint}});
  }
  print_page(console, table, list);
}

void print_view(Console& console, const messages::TypeList& list, const MetricTotal& metric) {
  const PairColumns pair(list.rows, metric);
  const bool has_kinds = std::ranges::any_of(list.rows, [](const auto& row) { return row.kind.has_value(); });
  TextTable table("rrrrrrl--");
  table.add(heading_cells({"Total", "%", change_heading(list.rows), "", pair.other_heading(), pair.average_heading(),
                           has_kinds ? "Kind" : "", "Type"}));
  for (const messages::TypeRow& row : list.rows) {
    table.add({value_cell(row.total, metric),
               {percent_text(row.percent)},
               change_cell(row.total_change, metric),
               change_percent_cell(row),
               pair.other(row),
               average_cell(row),
               kind_cell(row.kind),
               {row.label, Style::strong},
               {row.module.empty() ? "" : '[' + row.module + ']', Style::faint}});
  }
  print_page(console, table, list);
}

void print_view(Console& console, const messages::Peek& peek, const MetricTotal& metric) {
  TextTable table("rrrrr--");
  table.add(heading_cells(
      {"Self", "Total", "%", change_heading(peek.rows), "", "Function, between its callers and its callees"}));
  for (const messages::PeekRow& row : peek.rows) {
    table.add({});
    add_calls(table, row.callers, "from", metric);
    table.add({value_cell(row.self, metric),
               value_cell(row.total, metric),
               {percent_text(row.percent)},
               change_cell(row.total_change, metric),
               change_percent_cell(row),
               {row.label, Style::strong},
               place_cell(row)});
    add_calls(table, row.callees, "to", metric);
  }
  print_page(console, table, peek);
}

}  // namespace heaplight::cli
