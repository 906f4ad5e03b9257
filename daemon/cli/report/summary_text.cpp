#include "daemon/cli/report/summary_text.h"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <set>
#include <span>
#include <string_view>
#include <vector>

#include "daemon/cli/text_table.h"
#include "daemon/views/figures.h"
#include "protocol/text.h"

namespace heaplight::cli {
namespace {

using messages::MetricTotal;
using messages::RunInfo;
using messages::RunResult;

constexpr std::size_t indent = 2;

const MetricTotal* find_total(const RunInfo& run, std::string_view metric) {
  const auto found = std::ranges::find(run.totals, metric, &MetricTotal::name);
  return found != run.totals.end() ? &*found : nullptr;
}

Style style_of_outcome(const RunInfo& run) {
  if (run.result == RunResult::failed || run.result == RunResult::crashed) return Style::bad;
  if (run.result == RunResult::passed) return Style::good;
  return run.result == RunResult::exited && run.exit_code == 0 ? Style::plain : Style::warning;
}

std::string build_text(const messages::BuildInfo& build) {
  std::string text = build.target + (build.configuration.empty() ? "" : " (" + build.configuration + ")");
  if (build.is_private) return text + " from a private build in " + shown_path(build.folder);
  return text + " from " + shown_path(build.folder) + (build.preset.empty() ? "" : ", preset " + build.preset);
}

void print_totals(Console& console, const RunInfo& run) {
  struct Row {
    std::string_view heading, bytes, objects, remark;
  };
  constexpr Row rows[] = {
      {"Allocated", "alloc_space", "alloc_objects", ""},
      {"Peak", "peak_space", "", "the most in use at one time"},
      {"Temporary", "", "temporary_objects", "freed before the next allocation"},
      {"Still in use", "inuse_space", "inuse_objects", "not freed by the end"},
  };
  TextTable table("lrr-", indent);
  std::set<const MetricTotal*> shown;
  const auto cell = [&](const MetricTotal* total, Style style) {
    shown.insert(total);
    return TextTable::Cell{total != nullptr ? views::total_text(run, *total) : "", style};
  };
  for (const auto& [heading, bytes_metric, objects_metric, remark] : rows) {
    const MetricTotal* bytes = find_total(run, bytes_metric);
    const MetricTotal* objects = find_total(run, objects_metric);
    if (bytes == nullptr && objects == nullptr) continue;
    table.add({{std::string(heading)},
               cell(bytes, Style::strong),
               cell(objects, Style::plain),
               {std::string(remark), Style::faint}});
  }
  for (const MetricTotal& total : run.totals) {
    if (!shown.contains(&total)) table.add({{total.label}, cell(&total, Style::strong)});
  }
  table.print(console);
}

void print_lines(Console& console, const std::string& heading, std::span<const messages::SummaryLine> lines,
                 const MetricTotal& metric) {
  if (lines.empty()) return;
  TextTable table("rrrl-", indent);
  std::int64_t rest = metric.total;
  for (const messages::SummaryLine& line : lines) {
    const std::string bytes = line.total_bytes ? views::bytes_text(*line.total_bytes) : "";
    const std::string objects = line.total_objects ? views::objects_text(*line.total_objects) : "";
    const bool is_by_objects = !objects.empty() && metric.unit == "count";
    table.add({{is_by_objects ? objects : views::value_text(line.total, metric.unit), Style::strong},
               {views::percent_text(line.percent)},
               {is_by_objects ? bytes : objects},
               {place_text(line), Style::place},
               {line.label}});
    rest -= line.total;
  }
  if (rest > 0) {
    table.add({{views::value_text(rest, metric.unit), Style::faint}, {}, {}, {"elsewhere", Style::faint}});
  }
  console.line();
  console.line(console.styled(Style::strong, heading));
  table.print(console);
}

/// As a shell would need it.
std::string quoted(const std::string& word) {
  if (word.find_first_of(" \t\"'\\$&;|<>()[]{}*?!#~`") == std::string::npos) return word;
  std::string text = "'";
  for (const char letter : word) text += letter == '\'' ? R"('\'')" : std::string(1, letter);
  return text + "'";
}

}  // namespace

void print_summary(Console& console, const RunInfo& run, const messages::Summary& summary, const std::string& metric) {
  console.line(console.styled(Style::strong, run.title) + ' ' +
               console.styled(style_of_outcome(run), views::outcome_text(run)));
  if (run.build) console.line(console.styled(Style::faint, "Built as " + build_text(*run.build)));
  console.line();
  print_totals(console, run);

  if (const MetricTotal* total = find_total(run, metric)) {
    print_lines(console, "Top lines by " + ascii_lowercase(total->label), summary.top_lines, *total);
  }
  if (const MetricTotal* in_use = find_total(run, "inuse_space"); in_use != nullptr && metric != in_use->name) {
    print_lines(console, "Still in use at the end", summary.in_use_lines, *in_use);
  }
  if (!run.notes.empty()) console.line();
  print_notes(console, run, messages::NoteLevel::info);
  if (!run.path) return;
  const std::string path = shown_path(*run.path);
  console.line();
  console.line("Run file: " + console.styled(Style::place, path));
  console.line(console.styled(Style::faint, fmt::format("See more: heaplight report {} --view tree", quoted(path))));
}

void print_notes(Console& console, const RunInfo& run, messages::NoteLevel least) {
  for (const messages::Note& note : run.notes) {
    if (note.level < least) continue;
    const bool is_remark = note.level == messages::NoteLevel::info;
    console.explain(is_remark ? Style::strong : Style::warning, is_remark ? "Note:" : "Warning:", note.cause,
                    note.next_step);
  }
}

std::string place_text(const messages::FunctionInfo& function) {
  if (function.source) return fmt::format("{}:{}", shown_path(function.source->file), function.source->line);
  return function.module.empty() ? "" : '[' + function.module + ']';
}

void warn_about(const messages::RunInfo& run) {
  Console errors(STDERR_FILENO);
  print_notes(errors, run, messages::NoteLevel::warning);
  errors.flush();
}

}  // namespace heaplight::cli
