#include "daemon/views/classes.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <string_view>
#include <tuple>
#include <utility>

#include "daemon/views/controls.h"
#include "daemon/views/query_scope.h"
#include "daemon/views/rows.h"
#include "protocol/error.h"
#include "protocol/run.pb.h"
#include "protocol/text.h"

namespace heaplight::views {
namespace {

using messages::ClassRow;
using ClassFigure = std::int64_t (*)(const ClassRow&);
using ClassRows = std::map<profile::TypeId, ClassRow>;

constexpr std::pair<std::string_view, ClassFigure> class_columns[] = {
    {"name", [](const ClassRow& /*row*/) { return std::int64_t{0}; }},
    {"count", [](const ClassRow& row) { return row.count; }},
    {"bytes", [](const ClassRow& row) { return row.bytes; }},
    {"accumulated_count", [](const ClassRow& row) { return row.accumulated_count; }},
    {"accumulated_bytes", [](const ClassRow& row) { return row.accumulated_bytes; }},
    {"count_change", [](const ClassRow& row) { return row.count_change.value_or(0); }},
    {"bytes_change", [](const ClassRow& row) { return row.bytes_change.value_or(0); }},
};

ClassFigure class_figure(const std::string& column) {
  std::string names;
  for (const auto& [name, figure] : class_columns) {
    if (name == column) return figure;
    names += fmt::format("{}{}", names.empty() ? "" : ", ", name);
  }
  throw UserError(fmt::format("There is no column `{}`.", column), fmt::format("Use one of: {}.", names));
}

void sort_classes(std::vector<ClassRow>& rows, const messages::ClassesParams& params) {
  const bool is_by_name = params.sort == "name";
  const std::int64_t sign = params.ascending.value_or(is_by_name) ? 1 : -1;
  const ClassFigure figure = class_figure(params.sort.value_or("bytes"));
  std::ranges::sort(rows, {}, [&](const ClassRow& row) {
    return std::tuple(sign * figure(row), std::string_view(row.label), std::string_view(row.name));
  });
  if (is_by_name && sign < 0) std::ranges::reverse(rows);
}

const records::Census& census_numbered(const profile::Profile& profile, std::int64_t number) {
  if (number >= 1 && number <= std::ssize(profile.censuses)) return *profile.censuses[number - 1];
  throw UserError(fmt::format("This run has no snapshot {}.", number),
                  profile.censuses.empty() ? "Press Snapshot while the program runs."
                                           : fmt::format("Use a number from 1 to {}.", profile.censuses.size()));
}

/// The rows have only their figures.
ClassRows sum_by_class(const records::Census& census, std::optional<std::int64_t> thread) {
  ClassRows rows;
  for (int i = 0; i < census.types_size(); ++i) {
    if (thread && std::cmp_not_equal(census.threads(i), *thread)) continue;
    const auto [entry, is_first] = rows.try_emplace(profile::TypeId{census.types(i)});
    ClassRow& row = entry->second;
    row.count += census.counts(i);
    row.bytes += census.bytes(i);
    row.accumulated_count += census.accumulated_counts(i);
    row.accumulated_bytes += census.accumulated_bytes(i);
    row.is_traced = census.is_traced(i) && (is_first || row.is_traced);
  }
  return rows;
}

void add_class_changes(ClassRows& rows, const ClassRows& before) {
  for (const auto& [type, old] : before) {
    if (old.count != 0 || old.bytes != 0) rows.try_emplace(type, ClassRow{.is_traced = old.is_traced});
  }
  for (auto& [type, row] : rows) {
    const auto old = before.find(type);
    row.count_change = row.count - (old != before.end() ? old->second.count : 0);
    row.bytes_change = row.bytes - (old != before.end() ? old->second.bytes : 0);
  }
}

std::vector<ClassRow> named_and_filtered(ClassRows sums, const profile::Profile& profile, const std::string& filter) {
  const std::string wanted = ascii_lowercase(filter);
  const auto matches = [&](const std::string& name) { return ascii_lowercase(name).find(wanted) != std::string::npos; };
  std::vector<ClassRow> rows;
  for (auto& [id, row] : sums) {
    const profile::Type& type = profile.types[id];
    if (!matches(type.name) && !matches(type.label)) continue;
    std::tie(row.key, row.name, row.label, row.module) = std::tie(type.key, type.name, type.label, type.module);
    rows.push_back(std::move(row));
  }
  return rows;
}

/// Those in the runner's own censuses, each with whether any says that it is traced.
std::map<profile::TypeId, bool> counted_types(const profile::Profile& profile) {
  std::map<profile::TypeId, bool> types;
  if (!profile.takes_censuses) return types;
  for (const auto& census : profile.censuses) {
    for (int i = 0; i < census->types_size(); ++i) types[profile::TypeId{census->types(i)}] |= census->is_traced(i);
  }
  return types;
}

void list_snapshots(const profile::Profile& profile, messages::ClassTable& table) {
  for (const auto& census : profile.censuses) {
    const double time_ms = static_cast<double>(census->time_ns()) / 1e6;
    const std::int64_t number = std::ssize(table.snapshots) + 1;
    const std::string& control = census->control();
    table.snapshots.push_back(
        {number, time_ms, control.empty() ? "End" : action_for(control).label, census->is_collected()});
    if (control == "reset" && number <= table.snapshot) table.reset_ms = time_ms;
  }
}

}  // namespace

messages::ClassTable classes(const profile::Profile& profile, const messages::ClassesParams& params,
                             const Context& context) {
  const Page page(params);
  const messages::Query query = params.query.value_or(messages::Query());
  require_thread(profile, query.thread);
  messages::ClassTable table{.snapshot = params.snapshot};
  if (!table.snapshot && !profile.censuses.empty()) table.snapshot = std::ssize(profile.censuses);
  list_snapshots(profile, table);

  ClassRows sums;
  if (table.snapshot) sums = sum_by_class(census_numbered(profile, *table.snapshot), query.thread);
  if (params.against) add_class_changes(sums, sum_by_class(census_numbered(profile, *params.against), query.thread));
  context.throw_if_cancelled();
  std::vector<ClassRow> rows = named_and_filtered(std::move(sums), profile, query.filter.value_or(""));
  sort_classes(rows, params);

  table.row_count = std::ssize(rows);
  std::int64_t count_change = 0;
  std::int64_t bytes_change = 0;
  for (const ClassRow& row : rows) {
    table.count += row.count;
    table.bytes += row.bytes;
    count_change += row.count_change.value_or(0);
    bytes_change += row.bytes_change.value_or(0);
  }
  if (params.against) {
    table.count_change = count_change;
    table.bytes_change = bytes_change;
  }
  std::ranges::move(page.of(rows), std::back_inserter(table.rows));
  return table;
}

std::vector<bool> traced_types(const profile::Profile& profile) {
  std::vector<bool> is_traced(profile.types.size(), !profile.takes_censuses);
  for (const auto& [type, was_traced] : counted_types(profile)) is_traced[profile::index(type)] = was_traced;
  return is_traced;
}

std::vector<std::string> traced_in_only_one(const profile::Profile& one, const profile::Profile& other) {
  std::map<std::pair<std::string_view, std::string_view>, int> votes;
  for (const profile::Profile* run : {&one, &other}) {
    for (const auto& [type, was_traced] : counted_types(*run)) {
      votes[{run->types[type].label, run->types[type].name}] += was_traced ? 1 : -1;
    }
  }
  std::vector<std::string> labels;
  for (const auto& [names, balance] : votes) {
    if (balance == 0) labels.emplace_back(names.first);
  }
  return labels;
}

}  // namespace heaplight::views
