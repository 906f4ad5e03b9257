#include "daemon/views/collections.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <optional>
#include <span>
#include <string_view>
#include <utility>

#include "daemon/views/collection_types.h"
#include "daemon/views/figures.h"
#include "daemon/views/rows.h"
#include "protocol/error.h"

namespace heaplight::views {
namespace {

using profile::Amount;
using profile::Collection;
using profile::Collections;
using profile::Fate;
using profile::Objects;
using Figure = std::optional<double>;
using Rows = std::vector<const Collection*>;

constexpr double ns_per_ms = 1e6;

Figure milliseconds(Amount time_ns) {
  const auto told = time_ns.get();
  return told ? Figure(static_cast<double>(*told) / ns_per_ms) : std::nullopt;
}

double start_ms(const Collection& row) { return static_cast<double>(row.start_ns) / ns_per_ms; }

double end_ms(const Collection& row) {
  return static_cast<double>(row.start_ns + row.duration_ns.get().value_or(0)) / ns_per_ms;
}

Rows rows_within(const profile::Profile& profile, double from_ms, double to_ms) {
  Rows rows;
  for (const Collection& row : profile.collections.all()) {
    if (end_ms(row) >= from_ms && start_ms(row) <= to_ms) rows.push_back(&row);
  }
  return rows;
}

template <Amount Collection::* Field>
Figure figure(const Collections& /*all*/, const Collection& row) {
  return (row.*Field).get();
}

template <auto Field>
Figure plain_figure(const Collections& /*all*/, const Collection& row) {
  return Figure(row.*Field);
}

template <Objects Fate::* Part, std::int64_t Objects::* Field>
Figure fate_figure(const Collections& all, const Collection& row) {
  return row.fate ? Figure(all.fates[*row.fate].*Part.*Field) : std::nullopt;
}

struct Column {
  std::string_view name;
  Figure (*of)(const Collections&, const Collection&);
};

constexpr Column columns[] = {
    {"number", plain_figure<&Collection::number>},
    {"time_ms", plain_figure<&Collection::start_ns>},
    {"duration_ms", figure<&Collection::duration_ns>},
    {"pause_ms", figure<&Collection::pause_ns>},
    {"cpu_ms", figure<&Collection::cpu_ns>},
    {"heap_before", figure<&Collection::heap_before>},
    {"heap_at_end", figure<&Collection::heap_at_end>},
    {"heap_after", figure<&Collection::heap_after>},
    {"heap_goal", figure<&Collection::heap_goal>},
    {"cpu_percent", plain_figure<&Collection::cpu_percent>},
    {"processors", figure<&Collection::processors>},
    {"is_forced", plain_figure<&Collection::is_forced>},
    {"generation", plain_figure<&Collection::generation>},
    {"collected_objects", fate_figure<&Fate::collected, &Objects::count>},
    {"collected_bytes", fate_figure<&Fate::collected, &Objects::bytes>},
    {"survived_objects", fate_figure<&Fate::survived, &Objects::count>},
    {"survived_bytes", fate_figure<&Fate::survived, &Objects::bytes>},
};

const Column& column_named(const std::string& name) {
  std::string names;
  for (const Column& column : columns) {
    if (column.name == name) return column;
    names += fmt::format("{}{}", names.empty() ? "" : ", ", column.name);
  }
  throw UserError(fmt::format("Collections have no column `{}`.", name), fmt::format("Use one of: {}.", names));
}

/// Leaves the first `count` in order. What is not told comes last, and equals stay as they were recorded.
void sort_rows(const Collections& all, Rows& rows, const messages::CollectionsParams& params, std::size_t count) {
  const Column& column = column_named(params.sort.value_or("number"));
  const bool is_by_number = column.name == "number";
  const bool is_ascending = params.ascending.value_or(is_by_number);
  if (is_by_number) {
    // A log of a program that was restarted counts from 1 again, and sorting would shuffle its processes together.
    if (!is_ascending) std::ranges::reverse(rows);
    return;
  }
  std::vector<std::pair<double, const Collection*>> keyed;
  keyed.reserve(rows.size());
  for (const Collection* row : rows) {
    const Figure value = column.of(all, *row);
    keyed.emplace_back(!value ? std::numeric_limits<double>::infinity() : is_ascending ? *value : -*value, row);
  }
  std::ranges::partial_sort(keyed, keyed.begin() + static_cast<std::ptrdiff_t>(std::min(count, keyed.size())));
  std::ranges::transform(keyed, rows.begin(), [](const auto& entry) { return entry.second; });
}

messages::CollectionRow row_of(const Collections& all, const Collection& row) {
  messages::CollectionRow result{.number = row.number,
                                 .time_ms = start_ms(row),
                                 .duration_ms = milliseconds(row.duration_ns),
                                 .pause_ms = milliseconds(row.pause_ns),
                                 .cpu_ms = milliseconds(row.cpu_ns),
                                 .heap_before = row.heap_before.get(),
                                 .heap_at_end = row.heap_at_end.get(),
                                 .heap_after = row.heap_after.get(),
                                 .heap_goal = row.heap_goal.get(),
                                 .processors = row.processors.get(),
                                 .is_forced = row.is_forced,
                                 .generation = row.generation};
  if (row.fate) {
    const auto& [collected, survived] = all.fates[*row.fate];
    result.collected_objects = collected.count;
    result.collected_bytes = collected.bytes;
    result.survived_objects = survived.count;
    result.survived_bytes = survived.bytes;
  }
  // A float's last digits would show as noise in JSON.
  if (row.cpu_percent) result.cpu_percent = std::round(static_cast<double>(*row.cpu_percent) * 1e4) / 1e4;
  for (const profile::Phase& phase : all.phases_of(row)) {
    const profile::PhaseKind& kind = all.phase_kinds[phase.kind];
    result.phases.push_back(
        {kind.name, milliseconds(phase.clock_ns), milliseconds(phase.cpu_ns), kind.is_part, kind.is_pause});
  }
  return result;
}

/// Unknown unless every row tells it, since a sum of some would pass for that of all.
Figure sum_ms(const Rows& rows, Amount Collection::* field) {
  double sum_ns = 0;
  for (const Collection* row : rows) {
    const auto told = (row->*field).get();
    if (!told) return std::nullopt;
    sum_ns += static_cast<double>(*told);
  }
  return rows.empty() ? std::nullopt : Figure(sum_ns / ns_per_ms);
}

messages::CollectionList totals_of(const Rows& rows) {
  messages::CollectionList list{.row_count = std::ssize(rows),
                                .pause_ms = sum_ms(rows, &Collection::pause_ns),
                                .cpu_ms = sum_ms(rows, &Collection::cpu_ns)};
  for (const Collection* row : rows) {
    if (row->is_forced) list.forced_count = list.forced_count.value_or(0) + (*row->is_forced ? 1 : 0);
    list.longest_pause_ms = std::max(list.longest_pause_ms, milliseconds(row->pause_ns));
  }
  return list;
}

std::string bar_label(const Collections& all, const Collection& row) {
  std::string label = fmt::format("Collection {}", row.number);
  std::vector<std::string> traits;
  if (row.generation) traits.push_back(fmt::format("generation {}", int{*row.generation}));
  if (row.is_forced.value_or(false)) traits.emplace_back("forced");
  if (!traits.empty()) label += fmt::format(" ({})", fmt::join(traits, ", "));
  if (row.fate) {
    const auto& [collected, survived] = all.fates[*row.fate];
    return label +
           fmt::format(": {} collected, {} survived", objects_text(collected.count), count_text(survived.count));
  }
  const auto before = row.heap_before.get();
  if (const auto after = row.heap_after.get()) {
    label += before ? fmt::format(": {} → {}", bytes_text(*before), bytes_text(*after))
                    : fmt::format(": {} live", bytes_text(*after));
  }
  return label;
}

messages::TimelineCollection bar_of(const Collections& all, std::span<const Collection* const> rows,
                                    double last_end_ms) {
  const Collection& first = *rows.front();
  messages::TimelineCollection bar{
      start_ms(first), last_end_ms, first.number, std::ssize(rows),
      std::ranges::any_of(rows, [](const auto* row) { return row->is_forced.value_or(false); })};
  bar.label = rows.size() == 1 ? bar_label(all, first)
                               : fmt::format("{} collections, from {} to {}", count_text(bar.count), first.number,
                                             rows.back()->number);
  return bar;
}

}  // namespace

messages::CollectionList collections(const profile::Profile& profile, const messages::CollectionsParams& params,
                                     const Context& context) {
  if (!profile.knows_collections) {
    throw UserError("This profile does not tell of garbage collections.",
                    "Profile a test or a program that has a garbage collector, or open a collector's log.");
  }
  const Page page(params);
  const messages::Query query = params.query.value_or(messages::Query());
  const double from_ms = query.from_ms.value_or(0);
  const double to_ms = query.to_ms.value_or(std::numeric_limits<double>::infinity());
  if (query.to_ms && to_ms < from_ms) throw UserError("The time range ends before it starts.", "Swap its ends.");
  Rows rows = rows_within(profile, from_ms, to_ms);
  messages::CollectionList list = totals_of(rows);
  if (profile.collections.size_step > 1) list.size_step = profile.collections.size_step;
  context.throw_if_cancelled();
  sort_rows(profile.collections, rows, params, std::max<std::size_t>(page.end, 1));
  for (const Collection* row : page.of(rows)) list.rows.push_back(row_of(profile.collections, *row));
  if (rows.empty()) return list;
  const auto selected =
      std::ranges::find_if(rows, [&](const Collection* row) { return row->number == params.selected; });
  list.types = collection_types(profile, selected != rows.end() ? **selected : *rows.front(), query);
  return list;
}

std::vector<messages::TimelineCollection> collection_bars(const profile::Profile& profile, double from_ms, double to_ms,
                                                          std::int64_t most_bars) {
  Rows rows = rows_within(profile, from_ms, to_ms);
  if (!std::ranges::is_sorted(rows, {}, &Collection::start_ns)) {
    std::ranges::stable_sort(rows, {}, &Collection::start_ns);
  }
  // The slices are those of the screen, so that a dense stretch does not grow into one bar that hides its gaps.
  const auto slices = static_cast<double>(std::max<std::int64_t>(most_bars, 1));
  const double slice_ms = std::max((to_ms - from_ms) / slices, 1e-9);
  const auto slice_of = [&](const Collection* row) {
    return std::clamp(std::floor((start_ms(*row) - from_ms) / slice_ms), 0.0, slices - 1);
  };
  std::vector<messages::TimelineCollection> bars;
  for (auto begin = rows.begin(), end = begin; begin != rows.end(); begin = end) {
    double last_end_ms = end_ms(**begin);
    for (++end; end != rows.end() && (slice_of(*end) == slice_of(*(end - 1)) || start_ms(**end) < last_end_ms); ++end) {
      last_end_ms = std::max(last_end_ms, end_ms(**end));
    }
    bars.push_back(bar_of(profile.collections, {begin, end}, last_end_ms));
  }
  return bars;
}

}  // namespace heaplight::views
