#include "daemon/workspace/budgets/verdict.h"

#include <fmt/format.h>

#include <algorithm>

#include "daemon/views/figures.h"

namespace heaplight::workspace {
namespace {

using messages::MetricTotal;
using messages::Note;
using messages::NoteLevel;
using messages::RunInfo;

messages::Overrun overrun(const RunInfo& run, const Limit& limit, const MetricTotal& total) {
  const LimitKind& kind = *limit.kind;
  // "1.5 MB, over its budget of 1.5 MB" would explain nothing.
  const bool needs_digits = views::bytes_text(total.total) == views::bytes_text(limit.allowed());
  const auto amount = [&](std::int64_t value) {
    if (!kind.is_in_bytes) return views::objects_text(value);
    return needs_digits ? views::count_text(value) + " B" : views::bytes_text(value);
  };
  const char* certainty = views::is_undercount(run) ? "at least " : run.sample_bytes ? "about " : "";
  const std::string tolerance = limit.allowed() > limit.value ? fmt::format(" + {}%", limit.tolerance_percent) : "";
  return {std::string(kind.key),
          total.name,
          limit.allowed(),
          total.total,
          fmt::format("{} {} {}{}, over its budget of {}{}.", run.title, kind.verb, certainty, amount(total.total),
                      amount(limit.value), tolerance),
          messages::SourceLine{limit.setting.file, limit.setting.line}};
}

Note doubt(const Limit& limit, const std::string& reason, std::string next_step) {
  return {NoteLevel::warning,
          fmt::format("{}:{}: The limit on {} cannot be checked. {}", limit.setting.file.string(), limit.setting.line,
                      limit.kind->key, reason),
          std::move(next_step)};
}

}  // namespace

Verdict judge(const RunInfo& run, const std::vector<const Limit*>& limits) {
  Verdict verdict;
  const auto unseen = std::ranges::find(run.notes, NoteLevel::undercount, &Note::level);
  for (const Limit* limit : limits) {
    const MetricTotal* total = total_for(*limit->kind, run.totals);
    if (total == nullptr) {
      verdict.doubts.push_back(doubt(*limit, fmt::format("The run does not know {}.", limit->kind->metric),
                                     "Keep this limit to the tests for which `heaplight test` shows that total."));
    } else if (total->total > limit->allowed()) {
      verdict.overruns.push_back(overrun(run, *limit, *total));
    } else if (unseen != run.notes.end()) {
      verdict.doubts.push_back(doubt(*limit, unseen->cause, unseen->next_step));
    }
  }
  return verdict;
}

const MetricTotal* total_for(const LimitKind& kind, const std::vector<MetricTotal>& totals) {
  const auto found = std::ranges::find(totals, kind.metric, &MetricTotal::name);
  return found != totals.end() ? &*found : nullptr;
}

}  // namespace heaplight::workspace
