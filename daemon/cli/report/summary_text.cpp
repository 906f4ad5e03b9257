#include "daemon/cli/report/summary_text.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <unistd.h>

#include <algorithm>
#include <functional>
#include <optional>
#include <set>
#include <span>
#include <string_view>
#include <vector>

#include "daemon/cli/report/cells.h"
#include "daemon/cli/report/change_text.h"
#include "daemon/views/figures.h"
#include "daemon/views/selection.h"

namespace heaplight::cli {
namespace {

using messages::MetricTotal;
using messages::RunInfo;
using messages::RunResult;

constexpr std::size_t most_temporary_lines = 3;
constexpr std::size_t paragraph_columns = 100;

const MetricTotal* find_total(const RunInfo& run, std::string_view metric) {
  const auto found = std::ranges::find(run.totals, metric, &MetricTotal::name);
  return found != run.totals.end() ? &*found : nullptr;
}

/// It shows a moment of a program that went on, so what is in use is no leak.
bool is_imported(const RunInfo& run) { return run.state == messages::RunState::finished && !run.result; }

Style style_of_outcome(const RunInfo& run) {
  if (is_imported(run)) return Style::plain;
  if (run.result == RunResult::failed || run.result == RunResult::crashed) return Style::bad;
  if (run.result == RunResult::passed) return Style::good;
  return run.result == RunResult::exited && run.exit_code == 0 ? Style::plain : Style::warning;
}

std::string build_text(const messages::BuildInfo& build) {
  std::vector<std::string> traits{build.configuration, build.framework.value_or("")};
  std::erase(traits, "");
  std::string text = build.target + (traits.empty() ? "" : fmt::format(" ({})", fmt::join(traits, ", ")));
  if (build.folder.empty()) return text;
  if (build.is_private) return text + " from a private build in " + shown_path(build.folder);
  return text + " from " + shown_path(build.folder) + (build.preset.empty() ? "" : ", preset " + build.preset);
}

Cell per_operation_cell(const MetricTotal* total, Style style) {
  return {total != nullptr && total->per_operation ? views::per_operation_text(*total->per_operation, *total) : "",
          style};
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
      {"Leaked", "leak_space", "leak_objects", "in use, and nothing points to it"},
  };
  TextTable table("lrr-", list_indent);
  std::set<const MetricTotal*> shown;
  const auto cell = [&](const MetricTotal* total, Style style) {
    shown.insert(total);
    return Cell{total != nullptr ? views::total_text(run, *total) : "", style};
  };
  for (const auto& [heading, bytes_metric, objects_metric, usual_remark] : rows) {
    const MetricTotal* bytes = find_total(run, bytes_metric);
    const MetricTotal* objects = find_total(run, objects_metric);
    if (bytes == nullptr && objects == nullptr) continue;
    std::string remark(usual_remark);
    if (views::traces_chosen_classes(run))
      remark = bytes_metric == "alloc_space" ? "of the traced classes" : "of all classes";
    if (bytes != nullptr && bytes->error_bound) {
      const std::string bound = views::bytes_text(*bytes->error_bound);
      remark += bytes_metric == "leak_space"
                    ? fmt::format("; up to {} more in processes that were not scanned", bound)
                    : fmt::format("; with several threads, it may have been up to {} more", bound);
    }
    const bool is_snapshot = bytes_metric == "inuse_space" && is_imported(run);
    table.add({{is_snapshot ? "In use" : std::string(heading)},
               cell(bytes, Style::strong),
               cell(objects, Style::plain),
               {is_snapshot ? "when the profile was taken" : remark, Style::faint}});
    if (bytes != nullptr && bytes->per_operation && run.operations) {
      table.add(
          {{"Per operation"},
           per_operation_cell(bytes, Style::strong),
           per_operation_cell(objects, Style::plain),
           {fmt::format("over {} operation{}", views::count_text(*run.operations), run.operations == 1 ? "" : "s"),
            Style::faint}});
    }
  }
  for (const MetricTotal& total : run.totals) {
    if (!shown.contains(&total)) table.add({{total.label}, cell(&total, Style::strong)});
  }
  table.print(console);
}

void print_lines(Console& console, const std::string& heading, std::span<const messages::SummaryLine> lines,
                 const MetricTotal& metric) {
  if (lines.empty()) return;
  // One long name must not push the code of every line off the screen.
  constexpr std::size_t longest_aligned_name = 40;
  const bool are_names_short =
      std::ranges::all_of(lines, [](const auto& line) { return line.label.size() <= longest_aligned_name; });
  TextTable table(are_names_short ? "rrrll-" : "rrrl--", list_indent);
  std::int64_t rest = metric.total;
  for (const messages::SummaryLine& line : lines) {
    const std::string bytes = line.total_bytes ? views::bytes_text(*line.total_bytes) : "";
    const std::string objects = line.total_objects ? views::objects_text(*line.total_objects) : "";
    const bool is_by_objects = !objects.empty() && metric.unit == "count";
    table.add({{is_by_objects ? objects : views::value_text(line.total, metric.unit), Style::strong},
               {views::percent_text(line.percent)},
               {is_by_objects ? bytes : objects},
               {place_text(line), Style::place},
               {line.label},
               {views::shortened(code_text(line.code.value_or("")), longest_code), Style::faint}});
    rest -= line.total;
  }
  if (rest > 0) {
    table.add({{views::value_text(rest, metric.unit), Style::faint}, {}, {}, {"elsewhere", Style::faint}});
  }
  console.line();
  console.line(console.styled(Style::strong, heading));
  table.print(console);
}

/// What is in use less what has leaked, by line. Nothing unless every leak is listed, since it would then be a guess.
std::optional<std::vector<messages::SummaryLine>> reachable_lines(const messages::Summary& summary,
                                                                  const MetricTotal& in_use,
                                                                  const MetricTotal& leaked) {
  std::int64_t listed = 0;
  for (const messages::SummaryLine& leak : *summary.leak_lines) listed += leak.total;
  if (listed != leaked.total || leaked.error_bound) return std::nullopt;
  std::vector<messages::SummaryLine> lines = summary.in_use_lines;
  for (messages::SummaryLine& line : lines) {
    for (const messages::SummaryLine& leak : *summary.leak_lines) {
      if (leak.key != line.key || place_text(leak) != place_text(line)) continue;
      line.total -= leak.total;
      if (line.total_objects) *line.total_objects -= leak.total_objects.value_or(0);
    }
    line.percent = views::percent(line.total, in_use.total - leaked.total);
  }
  std::erase_if(lines, [](const messages::SummaryLine& line) { return line.total <= 0; });
  std::ranges::stable_sort(lines, std::greater(), &messages::SummaryLine::total);
  return lines;
}

/// `metric` is that of the top lines, which are not worth repeating.
void print_memory_left(Console& console, const RunInfo& run, const messages::Summary& summary,
                       const std::string& metric) {
  const MetricTotal* leaked = summary.leak_lines ? find_total(run, "leak_space") : nullptr;
  if (leaked != nullptr && metric != leaked->name) print_lines(console, "Leaked", *summary.leak_lines, *leaked);
  const MetricTotal* in_use = find_total(run, "inuse_space");
  if (in_use == nullptr || metric == in_use->name) return;
  if (const auto lines = leaked != nullptr ? reachable_lines(summary, *in_use, *leaked) : std::nullopt) {
    MetricTotal reachable = *in_use;
    reachable.total -= leaked->total;
    print_lines(console, "Still reachable at the end", *lines, reachable);
  } else {
    print_lines(console, is_imported(run) ? "In use" : "Still in use at the end", summary.in_use_lines, *in_use);
  }
}

void print_paragraph(Console& console, std::string_view text, std::size_t margin) {
  while (!text.empty()) {
    const std::size_t room = paragraph_columns - margin;
    const std::size_t end = text.size() <= room ? text.size() : std::min(text.rfind(' ', room), text.size());
    console.line(std::string(margin, ' ') + console.styled(Style::plain, text.substr(0, end)));
    text.remove_prefix(std::min(end + 1, text.size()));
  }
}

void print_advice(Console& console, const std::vector<messages::Advice>& advice) {
  if (advice.empty()) return;
  console.line();
  console.line(console.styled(Style::strong, "What to fix"));
  for (std::size_t i = 0; i < advice.size(); ++i) {
    const std::string number = fmt::format("{:{}}{}. ", "", list_indent, i + 1);
    console.line(number + console.styled(Style::warning, advice[i].title));
    if (const std::optional<messages::SummaryLine>& line = advice[i].line) {
      TextTable place("--", number.size());
      place.add({{place_text(*line), Style::place},
                 {views::shortened(code_text(line->code.value_or(line->label)), longest_code)}});
      place.print(console);
    }
    print_paragraph(console, advice[i].text, number.size());
  }
}

/// As a shell would need it.
std::string quoted(const std::string& word) {
  if (word.find_first_of(" \t\"'\\$&;|<>()[]{}*?!#~`") == std::string::npos) return word;
  std::string text = "'";
  for (const char letter : word) text += letter == '\'' ? R"('\'')" : std::string(1, letter);
  return text + "'";
}

void print_note(Console& console, const messages::Note& note) {
  const bool is_remark = note.level == messages::NoteLevel::info;
  console.explain(is_remark ? Style::strong : Style::warning, is_remark ? "Note:" : "Warning:", note.cause,
                  note.next_step);
}

}  // namespace

void print_summary(Console& console, const RunInfo& whole_run, const messages::Summary& summary,
                   const std::string& metric, const std::optional<CollectorFigures>& collector) {
  RunInfo run = whole_run;
  run.totals = summary.totals;
  console.line(console.styled(Style::strong, run.title) + ' ' +
               console.styled(style_of_outcome(run), views::outcome_text(run)));
  if (run.build) console.line(console.styled(Style::faint, "Built as " + build_text(*run.build)));
  if (!run.totals.empty()) console.line();
  print_totals(console, run);
  if (std::ranges::any_of(run.totals, [](const MetricTotal& total) { return total.baseline_total.has_value(); })) {
    console.line();
    console.line(console.styled(Style::strong, "Since the baseline"));
    print_changed_totals(console, run.totals);
  }

  if (const MetricTotal* total = find_total(run, metric)) {
    if (summary.changed_lines) print_changed_lines(console, *summary.changed_lines, *total);
    print_lines(console, "Top lines by " + views::in_sentence(total->label), summary.top_lines, *total);
  }
  print_memory_left(console, run, summary, metric);
  const MetricTotal* temporary = find_total(run, "temporary_objects");
  if (temporary != nullptr && summary.temporary_lines && metric != temporary->name) {
    const std::span lines(*summary.temporary_lines);
    print_lines(console, "Temporary allocations", lines.first(std::min(lines.size(), most_temporary_lines)),
                *temporary);
  }
  if (collector) {
    console.line();
    print_collector(console, *collector);
  }
  if (summary.advice) print_advice(console, *summary.advice);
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
    if (note.level >= least) print_note(console, note);
  }
}

void warn_about(const messages::RunInfo& run) {
  Console errors(STDERR_FILENO);
  print_notes(errors, run, messages::NoteLevel::warning);
  errors.flush();
}

void warn_about(const std::vector<messages::Note>& notes) {
  Console errors(STDERR_FILENO);
  for (const messages::Note& note : notes) print_note(errors, note);
  errors.flush();
}

}  // namespace heaplight::cli
