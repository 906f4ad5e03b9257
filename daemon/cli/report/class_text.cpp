#include "daemon/cli/report/class_text.h"

#include <fmt/format.h>

#include <algorithm>

#include "daemon/cli/report/cells.h"
#include "daemon/cli/report/change_text.h"
#include "daemon/views/figures.h"

namespace heaplight::cli {
namespace {

void print_snapshots(Console& console, const messages::ClassTable& table, std::optional<std::int64_t> against) {
  TextTable list("rrl-");
  list.add(heading_cells({"Snapshot", "Time", "Taken at"}));
  for (const messages::SnapshotInfo& snapshot : table.snapshots) {
    const char* role = snapshot.number == against ? "compared with" : "";
    list.add({{std::to_string(snapshot.number)},
              {views::duration_text(snapshot.time_ms)},
              {snapshot.label},
              {snapshot.number == table.snapshot ? "shown" : role, Style::strong}});
  }
  list.print(console);
}

void print_class_rows(Console& console, const messages::ClassTable& table) {
  const messages::MetricTotal bytes{.unit = "bytes"};
  const messages::MetricTotal objects{.unit = "count"};
  const char* change = table.bytes_change ? "Change" : "";
  TextTable rows("rrrrrrl-");
  rows.add(heading_cells({"Size", change, "Count", change, "Accumulated", "Objects", "As", "Class"}));
  for (const messages::ClassRow& row : table.rows) {
    const auto accumulated = [&](std::int64_t value, const messages::MetricTotal& metric) {
      return row.is_traced ? value_cell(value, metric) : change_cell(value, metric);
    };
    rows.add({value_cell(row.bytes, bytes),
              change_cell(row.bytes_change, bytes),
              value_cell(row.count, objects),
              change_cell(row.count_change, objects),
              accumulated(row.accumulated_bytes, bytes),
              accumulated(row.accumulated_count, objects),
              {row.is_traced ? "allocated" : "change", Style::faint},
              {row.label}});
  }
  if (!table.rows.empty()) rows.print(console);
  print_rest(console, table.rows.size(), table.row_count);
}

std::string class_totals_text(const messages::ClassTable& table) {
  const auto change = [](std::optional<std::int64_t> value, const char* unit) {
    return value.value_or(0) != 0 ? fmt::format(" ({})", change_cell(value, {.unit = unit}).text) : "";
  };
  return fmt::format("{} {}, {}{}, {}{}", views::count_text(table.row_count),
                     table.row_count == 1 ? "class" : "classes", views::objects_text(table.count),
                     change(table.count_change, "count"), views::bytes_text(table.bytes),
                     change(table.bytes_change, "bytes"));
}

}  // namespace

void print_classes(Console& console, const messages::ClassTable& table, std::optional<std::int64_t> against) {
  print_snapshots(console, table, against);
  console.line();
  print_class_rows(console, table);
  if (table.row_count == 0) return;
  console.line();
  console.line(class_totals_text(table));
  const std::string start = table.reset_ms ? "the reset at " + views::duration_text(*table.reset_ms) : "the start";
  console.line(console.styled(Style::faint, fmt::format("Accumulators count from {}.", start)));
  if (std::ranges::all_of(table.rows, &messages::ClassRow::is_traced)) return;
  console.line(console.styled(
      Style::faint, "A class that is not traced has only the change in what is live. --trace counts its allocations."));
}

}  // namespace heaplight::cli
