#include "daemon/cli/batch/results.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <map>

#include "daemon/cli/profiling.h"
#include "daemon/cli/report/cells.h"
#include "daemon/views/figures.h"
#include "daemon/workspace/budgets/verdict.h"
#include "protocol/generated/messages_json.h"
#include "runners/text/words.h"

namespace heaplight::cli {
namespace {

using messages::Note;
using messages::RankedTest;
using workspace::TestResult;

Style style_of(Status status) {
  return status == Status::ok ? Style::good : status == Status::skipped ? Style::faint : Style::bad;
}

std::string place_of(const RankedTest& test) {
  return shown_path(test.file) + (test.line > 0 ? fmt::format(":{}", test.line) : "");
}

void add_blame(const messages::Overrun& overrun, const workspace::Blame& blame, std::vector<std::string>& text) {
  constexpr std::size_t longest_code = 70;
  if (blame.lines.empty()) return;
  text.emplace_back(blame.have_grown ? "  Lines that grew:" : "  Largest lines:");
  for (const messages::SummaryLine& line : blame.lines) {
    const std::int64_t value = blame.have_grown ? line.total_change.value_or(0) : line.total;
    const std::string amount = overrun.limit == "objects" ? views::objects_text(value) : views::bytes_text(value);
    text.push_back(fmt::format("    {}: {}{} in {}{}{}", place_text(line), blame.have_grown ? "+" : "", amount,
                               line.label, line.code ? ": " : "",
                               views::shortened(code_text(line.code.value_or("")), longest_code)));
  }
}

Cell total_cell(const TestResult& result, const workspace::LimitKind& kind) {
  const messages::MetricTotal* total = workspace::total_for(kind, result.row.totals);
  if (total == nullptr) return {};
  const bool is_over = std::ranges::count(result.row.overruns, kind.key, &messages::Overrun::limit) > 0;
  const char* certainty = result.is_undercount ? "≥" : result.is_estimate ? "~" : "";
  return {certainty + views::value_text(total->total, total->unit), is_over ? Style::bad : Style::plain};
}

void print_table(Console& console, const std::vector<TestResult>& results) {
  TextTable table("lrrrrl-");
  table.add(heading_cells({"", "Bytes", "Objects", "Peak", "Leaks", "Test", ""}));
  bool has_rows = false;
  for (const TestResult& result : results) {
    if (result.row.error) continue;
    const Status status = status_of(result);
    std::vector<Cell> cells{{name_of(status), style_of(status)}};
    for (const workspace::LimitKind& kind : workspace::limit_kinds) cells.push_back(total_cell(result, kind));
    cells.insert(cells.end(), {{result.row.name}, {place_of(result.row), Style::place}});
    table.add(std::move(cells));
    has_rows = true;
  }
  if (has_rows) table.print(console);
}

void print_output(Console& console, std::string_view output) {
  for (std::string& line : runners::split(output, "\r\n")) {
    std::ranges::replace(line, '\t', ' ');
    console.line("  | " + console.styled(Style::faint, line));
  }
}

void print_findings(Console& console, const TestResult& result) {
  const Status status = status_of(result);
  const std::vector<std::string> findings = findings_of(result);
  if (status == Status::error || (findings.empty() && status != Status::failed)) return;
  console.line();
  console.line(console.styled(Style::place, place_of(result.row) + ":") + ' ' +
               console.styled(Style::strong, status == Status::failed ? headline_of(result) : result.row.name));
  print_output(console, result.output);
  for (const std::string& line : findings) console.line("  " + console.styled(Style::plain, line));
}

void print_errors(Console& console, const std::vector<TestResult>& results) {
  struct Shared {
    std::vector<std::string> tests;
    std::string next_step;
    std::string output;
  };
  std::map<std::string, Shared> by_cause;
  for (const TestResult& result : results) {
    if (!result.row.error) continue;
    Shared& shared = by_cause[result.row.error->cause];
    shared.tests.push_back(result.row.name);
    shared.next_step = result.row.error->next_step;
    if (shared.output.empty()) shared.output = result.output;
  }
  for (const auto& [cause, shared] : by_cause) {
    const std::string others = shared.tests.size() > 1 ? fmt::format(" and {} more", shared.tests.size() - 1) : "";
    console.line();
    print_output(console, shared.output);
    console.explain(Style::bad, fmt::format("{}{} did not run:", shared.tests.front(), others), cause,
                    shared.next_step);
  }
}

void print_count(Console& console, const std::vector<TestResult>& results) {
  std::map<Status, std::size_t> counts;
  for (const TestResult& result : results) ++counts[status_of(result)];
  std::vector<std::string> parts;
  parts.reserve(counts.size());
  for (const auto& [status, count] : counts) {
    const std::string name = status == Status::over    ? "over budget"
                             : status == Status::error ? "not run"
                                                       : name_of(status);
    parts.push_back(console.styled(style_of(status), fmt::format("{} {}", count, name)));
  }
  if (!results.empty()) console.line();
  console.line(fmt::format("{} test{}{}{}.", results.size(), results.size() == 1 ? "" : "s", parts.empty() ? "" : ": ",
                           fmt::join(parts, ", ")));
}

struct JsonRow {
  const TestResult* result = nullptr;
};

struct JsonResults {
  std::vector<JsonRow> rows;
};

void encode(const JsonRow& row, messages::Json& json) {
  std::vector<Note> warnings = row.result->doubts;
  warnings.insert(warnings.end(), row.result->warnings.begin(), row.result->warnings.end());
  encode(row.result->row, json);
  messages::write_field(json, "status", name_of(status_of(*row.result)));
  messages::write_field(json, "warnings", warnings);
}

void encode(const JsonResults& results, messages::Json& json) { messages::write_field(json, "rows", results.rows); }

}  // namespace

Status status_of(const TestResult& result) {
  if (result.row.error) return Status::error;
  if (result.has_failed) return Status::failed;
  if (!result.row.overruns.empty()) return Status::over;
  if (!result.doubts.empty()) return Status::unchecked;
  return result.row.result == messages::RunResult::skipped ? Status::skipped : Status::ok;
}

std::string name_of(Status status) {
  constexpr const char* names[] = {"ok", "skipped", "over", "failed", "unchecked", "error"};
  return names[static_cast<std::size_t>(status)];
}

int exit_status_of(const std::vector<TestResult>& results) {
  const auto has = [&](Status status) { return std::ranges::count(results, status, status_of) > 0; };
  if (has(Status::over) || has(Status::failed)) return failed_test_status;
  return has(Status::unchecked) || has(Status::error) ? error_status : 0;
}

std::string headline_of(const TestResult& result) {
  if (result.row.error) return result.row.error->cause;
  if (status_of(result) == Status::over) return result.row.overruns.front().text;
  if (status_of(result) == Status::unchecked) return result.doubts.front().cause;
  return fmt::format("{} {}.", result.row.name, result.outcome_text);
}

std::vector<std::string> findings_of(const TestResult& result) {
  std::vector<std::string> text;
  for (std::size_t i = 0; i < result.row.overruns.size(); ++i) {
    const messages::Overrun& overrun = result.row.overruns[i];
    const messages::SourceLine setting = overrun.setting.value_or(messages::SourceLine());
    text.push_back(fmt::format("{} ({}:{})", overrun.text, shown_path(setting.file), setting.line));
    add_blame(overrun, result.blames[i], text);
  }
  for (const auto* notes : {&result.doubts, &result.warnings}) {
    for (const Note& note : *notes) text.insert(text.end(), {note.cause, "  " + note.next_step});
  }
  return text;
}

void print_results(Console& console, const std::vector<TestResult>& results) {
  print_table(console, results);
  for (const TestResult& result : results) print_findings(console, result);
  print_errors(console, results);
  print_count(console, results);
}

void print_json(Console& console, const std::vector<TestResult>& results) {
  JsonResults json;
  for (const TestResult& result : results) json.rows.push_back({&result});
  console.line(messages::to_json_text(json));
}

}  // namespace heaplight::cli
