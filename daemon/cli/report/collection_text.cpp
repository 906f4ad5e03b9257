#include "daemon/cli/report/collection_text.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <string>
#include <utility>
#include <vector>

#include "daemon/cli/report/cells.h"
#include "daemon/views/collections.h"
#include "daemon/views/figures.h"

namespace heaplight::cli {
namespace {

using messages::CollectionRow;
using messages::Phase;
using PhaseTime = std::optional<double> Phase::*;

std::string size_text(std::optional<std::int64_t> bytes) { return bytes ? views::bytes_text(*bytes) : ""; }

std::string number_text(std::optional<std::int64_t> count) { return count ? views::count_text(*count) : ""; }

std::string span_text(std::optional<double> time_ms) {
  return time_ms ? views::value_text(std::llround(std::min(*time_ms * 1e6, 0x1p62)), "nanoseconds") : "";
}

std::string share_text(std::optional<double> percent) { return percent ? fmt::format("{:.3g}%", *percent) : ""; }

/// The phases that tell `time`, joined by "+". Where the parts of one tell it, they stand for it, joined by "/".
std::string phases_text(const std::vector<Phase>& phases, PhaseTime time,
                        const std::function<std::string(const Phase&)>& text_of) {
  // An only phase would repeat the totals.
  if (phases.size() == 1) return "";
  std::vector<std::string> terms;
  bool is_split = false;
  for (const Phase& phase : phases) {
    const std::string text = phase.*time ? text_of(phase) : "";
    if (!phase.is_part || terms.empty()) {
      terms.push_back(text);
      is_split = false;
    } else if (!text.empty()) {
      terms.back() = std::exchange(is_split, true) ? terms.back() + '/' + text : text;
    }
  }
  std::erase(terms, "");
  return fmt::format("{}", fmt::join(terms, " + "));
}

std::string phase_times(const CollectionRow& row, PhaseTime time) {
  return phases_text(row.phases, time, [&](const Phase& phase) {
    const double time_ms = (phase.*time).value_or(0);
    return time_ms >= 100 ? fmt::format("{:.0f}", time_ms) : fmt::format("{:.3g}", std::round(time_ms * 1000) / 1000);
  });
}

void print_phase_names(Console& console, const std::vector<CollectionRow>& rows) {
  std::vector<std::string> lines;
  for (const auto& [heading, time] : {std::pair("Clock", &Phase::clock_ms), std::pair("CPU", &Phase::cpu_ms)}) {
    for (const CollectionRow& row : rows) {
      const std::string names = phases_text(row.phases, time, &Phase::name);
      const std::string line = fmt::format("{} by phase: {}", heading, names);
      if (!names.empty() && std::ranges::count(lines, line) == 0) lines.push_back(line);
    }
  }
  for (const std::string& line : lines) console.line(console.styled(Style::faint, line));
}

struct Column {
  const char* heading;
  char alignment;
  std::string (*text_of)(const CollectionRow&);
};

constexpr Column columns[] = {
    {"#", 'r', [](const CollectionRow& row) { return std::to_string(row.number); }},
    {"Time", 'r', [](const CollectionRow& row) { return fmt::format("{:.3f} s", row.time_ms / 1000); }},
    {"Gen", 'r', [](const CollectionRow& row) { return number_text(row.generation); }},
    {"Collected", 'r', [](const CollectionRow& row) { return number_text(row.collected_objects); }},
    {"Bytes", 'r', [](const CollectionRow& row) { return size_text(row.collected_bytes); }},
    {"Survived", 'r', [](const CollectionRow& row) { return number_text(row.survived_objects); }},
    {"Bytes", 'r', [](const CollectionRow& row) { return size_text(row.survived_bytes); }},
    {"At start", 'r', [](const CollectionRow& row) { return size_text(row.heap_before); }},
    {"At end", 'r', [](const CollectionRow& row) { return size_text(row.heap_at_end); }},
    {"Live", 'r', [](const CollectionRow& row) { return size_text(row.heap_after); }},
    {"Goal", 'r', [](const CollectionRow& row) { return size_text(row.heap_goal); }},
    {"Took", 'r', [](const CollectionRow& row) { return span_text(row.duration_ms); }},
    {"Pause", 'r', [](const CollectionRow& row) { return span_text(row.pause_ms); }},
    {"CPU so far", 'r', [](const CollectionRow& row) { return share_text(row.cpu_percent); }},
    {"Procs", 'r', [](const CollectionRow& row) { return number_text(row.processors); }},
    {"Forced", 'l',
     [](const CollectionRow& row) { return std::string(row.is_forced.value_or(false) ? "forced" : ""); }},
    {"Clock by phase (ms)", 'l', [](const CollectionRow& row) { return phase_times(row, &Phase::clock_ms); }},
    {"CPU by phase (ms)", '-', [](const CollectionRow& row) { return phase_times(row, &Phase::cpu_ms); }},
};

void add_totals(TextTable& table, const messages::CollectionList& list) {
  const std::int64_t forced = list.forced_count.value_or(0);
  table.add({{"Collections"},
             {views::count_text(list.row_count), Style::strong},
             {forced > 0 ? views::count_text(forced) + " forced" : "", Style::faint}});
  if (list.pause_ms) {
    table.add({{"Paused"},
               {span_text(list.pause_ms), Style::strong},
               {"at most " + span_text(list.longest_pause_ms) + " in one collection", Style::faint}});
  }
  if (list.cpu_ms) table.add({{"CPU time"}, {span_text(list.cpu_ms), Style::strong}});
}

void print_slices(Console& console, const std::string& heading, const std::vector<messages::TypeSlice>& slices,
                  const std::string& unit) {
  constexpr long slice_cells = 20;
  console.line();
  console.line(console.styled(Style::strong, heading) + (slices.empty() ? ": nothing" : ""));
  TextTable table("lrrl-", 2);
  for (const messages::TypeSlice& slice : slices) {
    table.add({{bar(0, slice.percent / 100, slice_cells), Style::place},
               {unit == "count" ? views::objects_text(slice.value) : views::bytes_text(slice.value)},
               {views::percent_text(slice.percent)},
               kind_cell(slice.kind),
               {slice.label, slice.name.empty() ? Style::faint : Style::strong}});
  }
  table.print(console);
}

}  // namespace

std::optional<CollectorFigures> collector_figures(const profile::Profile& profile, const messages::ViewParams& params) {
  if (!profile.knows_collections) return std::nullopt;
  const auto highest = [&](const char* column) { return views::collections(profile, {{params, 0, 1}, column, false}); };
  CollectorFigures figures{highest("number")};
  const messages::CollectionList by_live = highest("heap_after");
  if (!by_live.rows.empty() && by_live.rows.front().heap_after) figures.most_live = by_live.rows.front();
  return figures;
}

void print_collector(Console& console, const CollectorFigures& figures) {
  console.line(console.styled(Style::strong, "Garbage collector"));
  TextTable table("lr-", 2);
  add_totals(table, figures.last);
  const CollectionRow last = figures.last.rows.empty() ? CollectionRow() : figures.last.rows.front();
  if (last.cpu_percent) {
    table.add(
        {{"Share of CPU"}, {share_text(last.cpu_percent), Style::strong}, {"since the program started", Style::faint}});
  }
  const auto add_live = [&](const char* heading, const CollectionRow& row) {
    if (!row.heap_after) return;
    table.add(
        {{heading},
         {size_text(row.heap_after), Style::strong},
         {fmt::format("after collection {}, at {}", row.number, views::duration_text(row.time_ms)), Style::faint}});
  };
  if (figures.most_live) add_live("Most live", *figures.most_live);
  add_live("Last live", last);
  table.print(console);
}

void print_collections(Console& console, const messages::CollectionList& list) {
  if (list.row_count == 0) return console.line("There was no collection.");
  std::vector<const Column*> shown;
  std::string alignments;
  std::vector<std::string> headings;
  for (const Column& column : columns) {
    if (std::ranges::all_of(list.rows, [&](const CollectionRow& row) { return column.text_of(row).empty(); })) continue;
    shown.push_back(&column);
    alignments += column.alignment;
    headings.emplace_back(column.heading);
  }
  TextTable table(alignments);
  table.add(heading_cells(headings));
  for (const CollectionRow& row : list.rows) {
    std::vector<Cell> cells;
    cells.reserve(shown.size());
    for (const Column* column : shown) cells.push_back({column->text_of(row)});
    table.add(std::move(cells));
  }
  table.print(console);
  print_rest(console, list.rows.size(), list.row_count);
  print_phase_names(console, list.rows);
  console.line();
  TextTable totals("lr-");
  add_totals(totals, list);
  totals.print(console);
  if (!list.types) return;
  const auto& [number, unit, collected, survived] = *list.types;
  print_slices(console, fmt::format("Collected by collection {}", number), collected, unit);
  print_slices(console, fmt::format("Survived collection {}", number), survived, unit);
  if (list.row_count == 1) return;
  console.line();
  console.line(console.styled(Style::faint, "See the types of another with --collection NUMBER."));
}

}  // namespace heaplight::cli
