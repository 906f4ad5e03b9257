#include "daemon/rpc/run_messages.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <filesystem>
#include <vector>

#include "daemon/views/figures.h"
#include "daemon/views/marks/mark_text.h"
#include "daemon/views/summary.h"
#include "protocol/text.h"

namespace heaplight::rpc {
namespace {

std::string top_line_sentence(const profile::Profile& profile) {
  const messages::Summary summary = views::summary(profile, {});
  if (summary.top_lines.empty()) return "";
  const messages::SummaryLine& top = summary.top_lines.front();
  std::string place = top.label;
  if (top.source) {
    place = fmt::format("{}:{} in {}", std::filesystem::path(top.source->file).filename().string(), top.source->line,
                        place);
  }
  return fmt::format(" Top line: {} ({}).", place, views::percent_text(top.percent));
}

/// "Allocated 1.2 MB, 10,000 objects."
std::string totals_sentence(const messages::RunInfo& run, std::string_view subject, std::string_view metric_prefix) {
  std::vector<std::string> amounts;
  for (const messages::MetricTotal& total : run.totals) {
    std::string amount = views::total_text(run, total);
    if (total.name.starts_with(metric_prefix) && (amounts.empty() || amounts.back() != amount))
      amounts.push_back(std::move(amount));
  }
  return amounts.empty() ? "" : fmt::format(" {}: {}.", subject, fmt::join(amounts, ", "));
}

}  // namespace

std::string progress_message(const messages::RunInfo& run) {
  const std::string activity = run.activity.value_or(run.totals.empty() ? "Preparing" : "Running");
  if (run.totals.empty() || run.totals.front().total == 0) return printable(activity);
  return printable(fmt::format("{}: {}", activity, views::total_text(run, run.totals.front())));
}

std::optional<lsp::Message> closing_message(const workspace::Run& run) {
  const messages::RunInfo info = run.info();
  if (info.error) return lsp::Message{lsp::MessageType::error, info.error->cause + " " + info.error->next_step};
  if (info.totals.empty()) return std::nullopt;

  std::string text = fmt::format("{} {}.", info.title, views::outcome_text(info));
  text += totals_sentence(info, "Allocated", "alloc_") + totals_sentence(info, "Still in use", "inuse_");
  text += top_line_sentence(*run.profile());
  bool needs_attention = info.result == messages::RunResult::failed || info.result == messages::RunResult::crashed;
  for (const messages::Note& note : info.notes) {
    if (note.level == messages::NoteLevel::info) continue;
    text += fmt::format(" {} {}", note.cause, note.next_step);
    needs_attention = true;
  }
  for (const messages::Overrun& overrun : info.overruns.value_or(std::vector<messages::Overrun>())) {
    text += " " + overrun.text;
    needs_attention = true;
  }
  if (info.path) text += " Run file: " + *info.path;
  return lsp::Message{needs_attention ? lsp::MessageType::warning : lsp::MessageType::info, printable(text)};
}

lsp::Message rerun_message(const messages::RunInfo& run) {
  return {lsp::MessageType::info, printable(fmt::format("{}: {}", run.title, views::totals_text(run, false)))};
}

lsp::Message ranking_message(const messages::Ranking& ranking) {
  constexpr std::size_t most_named = 5;
  std::vector<std::string> largest;
  std::vector<std::string> faults;
  for (const messages::RankedTest& test : ranking.rows) {
    if (!test.totals.empty() && largest.size() < most_named) {
      const messages::MetricTotal& total = test.totals[views::marked_metric(test.totals)];
      largest.push_back(fmt::format("{} ({})", test.name, views::value_text(total.total, total.unit)));
    }
    if (test.error) {
      faults.push_back(fmt::format("{} has no profile: {}", test.name, test.error->cause));
    } else if (test.result == messages::RunResult::failed || test.result == messages::RunResult::crashed) {
      faults.push_back(test.name + " did not pass.");
    } else if (!test.overruns.empty()) {
      faults.push_back(test.name + " is over its budget.");
    }
  }
  std::string text = fmt::format("Ran {} {}.", ranking.rows.size(), ranking.rows.size() == 1 ? "test" : "tests");
  if (!largest.empty()) text += fmt::format(" Largest: {}.", fmt::join(largest, ", "));
  if (!faults.empty()) text += " " + faults.front();
  if (faults.size() > 1) text += fmt::format(" {} more to look at.", faults.size() - 1);
  return {faults.empty() ? lsp::MessageType::info : lsp::MessageType::warning, printable(text)};
}

lsp::Message unanswerable_message(const runners::Question& question) {
  return {lsp::MessageType::error,
          fmt::format("This editor cannot ask: {} Answer once in a terminal, with `heaplight test FILE {} ANSWER`, "
                      "where ANSWER is one of: {}.",
                      question.text, question.flag, fmt::join(question.answers, ", "))};
}

}  // namespace heaplight::rpc
