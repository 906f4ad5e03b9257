#include "daemon/views/marks/mark_text.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <string_view>
#include <vector>

#include "daemon/views/comparison.h"
#include "daemon/views/figures.h"
#include "protocol/text.h"

namespace heaplight::views {
namespace {

using messages::MetricTotal;
using messages::RunInfo;
using Values = std::vector<std::int64_t>;

constexpr std::string_view separator = " · ";

std::optional<std::int64_t> value_in(const RunInfo& run, const Values& values, const std::string& metric) {
  const auto found = std::ranges::find(run.totals, metric, &MetricTotal::name);
  return found != run.totals.end() ? std::optional(values[found - run.totals.begin()]) : std::nullopt;
}

bool is_nothing(const Values& values) {
  return std::ranges::all_of(values, [](std::int64_t value) { return value == 0; });
}

/// With the run's certainty.
std::string amount_text(const RunInfo& run, MetricTotal metric, std::int64_t value) {
  metric.total = value;
  return printable(total_text(run, metric));
}

std::string blocks_text(const RunInfo& run, std::int64_t bytes, std::optional<std::int64_t> objects,
                        std::string_view between) {
  const std::string text = amount_text(run, {.unit = "bytes"}, bytes);
  return objects && text != "unknown" ? fmt::format("{}{}{}", text, between, objects_text(*objects)) : text;
}

std::string marked_text(const RunInfo& run, const Values& values) {
  const std::size_t marked = marked_metric(run.totals);
  const MetricTotal& metric = run.totals[marked];
  if (metric.unit != "bytes" || !metric.name.ends_with("space")) return amount_text(run, metric, values[marked]);
  const std::string objects = metric.name.substr(0, metric.name.rfind('_') + 1) + "objects";
  return blocks_text(run, values[marked], value_in(run, values, objects), separator);
}

/// For a benchmark, whose totals only say how long it ran.
std::optional<std::string> per_operation(const RunInfo& run, const Values& values) {
  const std::size_t marked = marked_metric(run.totals);
  if (!run.operations || !run.totals[marked].per_operation || values[marked] == 0) return std::nullopt;
  const auto text_of = [&](std::int64_t value, const MetricTotal& metric) {
    return printable(per_operation_text(static_cast<double>(value) / static_cast<double>(*run.operations), metric));
  };
  std::string text = is_undercount(run) ? "at least " : run.sample_bytes ? "about " : "";
  text += text_of(values[marked], run.totals[marked]);
  if (const auto objects = value_in(run, values, "alloc_objects");
      objects && run.totals[marked].name == "alloc_space") {
    text += fmt::format("{}{}", separator, text_of(*objects, {.name = "alloc_objects", .unit = "count"}));
  }
  return text;
}

/// Rounding never turns a part into nothing or into the whole.
std::string difference_text(std::int64_t now, std::int64_t before) {
  if (before == 0) return "new";
  const double percent = 100 * std::abs(static_cast<double>(now) / static_cast<double>(before) - 1);
  const std::string_view sign = now < before ? "−" : "+";
  if (percent < 0.95 || (now < before && now > 0 && percent >= 99.5))
    return fmt::format("{}{}", sign, percent_text(percent));
  return fmt::format("{}{}%", sign, count_text(std::llround(std::min(percent, 1e15))));
}

std::string compared_text(const RunInfo& run, const Values& values, std::optional<std::int64_t> before) {
  const std::int64_t now = values[marked_metric(run.totals)];
  std::string text = per_operation(run, values).value_or(marked_text(run, values));
  if (is_nothing(values) && !is_undercount(run)) text = run.sample_bytes ? "no samples" : "no allocations";
  if (now == 0 && traces_chosen_classes(run) && !is_undercount(run)) text = "no traced allocations";
  if (before && *before != now && text != "unknown")
    text += fmt::format("{}{}", separator, difference_text(now, *before));
  return text;
}

std::string with_staleness(const std::string& text, bool is_stale) { return is_stale ? text + " (stale)" : text; }

/// Paragraphs and lists in which whatever comes from a profile stays text.
class HoverPage {
 public:
  explicit HoverPage(Markup markup) : is_markdown_(markup == Markup::markdown) {}

  [[nodiscard]] std::string name(const std::string& raw) const {
    std::string text = shortened(printable(raw), 120);
    if (!is_markdown_) return text;
    std::string fence = "`";
    while (text.find(fence) != std::string::npos) fence += '`';
    return fmt::format("{0}{1}{2}{1}{0}", fence, fence.size() > 1 || text.empty() ? " " : "", text);
  }

  [[nodiscard]] std::string words(const std::string& raw) const {
    std::string text;
    for (const char letter : printable(raw)) {
      if (is_markdown_ && std::string_view("\\`*_[]<>&#|~!$@").find(letter) != std::string_view::npos) text += '\\';
      text += letter;
    }
    return text;
  }

  [[nodiscard]] std::string strong(const std::string& raw) const {
    return is_markdown_ ? "**" + words(raw) + "**" : words(raw);
  }

  void add(std::string paragraph) { paragraphs_.push_back(std::move(paragraph)); }

  void add_list(std::string_view heading, const std::vector<std::string>& items) {
    if (!items.empty()) add(fmt::format("{}{}- {}", heading, heading.empty() ? "" : "\n", fmt::join(items, "\n- ")));
  }

  [[nodiscard]] std::string text() const { return fmt::format("{}", fmt::join(paragraphs_, "\n\n")); }

 private:
  bool is_markdown_;
  std::vector<std::string> paragraphs_;
};

/// What became of the line's blocks.
std::vector<std::string> fates_of(const RunInfo& run, const Values& values) {
  const auto value = [&](const char* metric) { return value_in(run, values, metric); };
  std::vector<std::string> fates;
  const auto add = [&](std::string_view fate, std::int64_t bytes, std::optional<std::int64_t> objects) {
    if (bytes > 0) fates.push_back(fmt::format("{}: {}", fate, blocks_text(run, bytes, objects, " in ")));
  };
  add("At the peak", value("peak_space").value_or(0), std::nullopt);
  if (const std::int64_t objects = value("temporary_objects").value_or(0); objects > 0) {
    fates.push_back("Freed at once: " + amount_text(run, {.name = "temporary_objects", .unit = "count"}, objects));
  }
  const std::int64_t in_use = value("inuse_space").value_or(0);
  std::optional<std::int64_t> objects = value("inuse_objects");
  if (const auto lost = value("leak_space")) {
    add("Lost", *lost, value("leak_objects"));
    if (objects) *objects -= value("leak_objects").value_or(0);
    add("Still reachable at the end", in_use - *lost, objects);
  } else {
    add("In use at the end", in_use, objects);
  }
  return fates;
}

void add_comparison(const RunInfo& run, const LineCost& cost, HoverPage& page) {
  if (!cost.baseline_value || !run.baselines || run.baselines->empty()) return;
  const messages::Baseline& baseline = run.baselines->front();
  const std::string_view other = baseline.kind == messages::BaselineKind::pinned ? "pinned" : "previous";
  const std::size_t marked = marked_metric(run.totals);
  const std::int64_t before = *cost.baseline_value;
  if (before == cost.values[marked]) {
    page.add(fmt::format("The same as in the {} run.", other));
  } else if (before == 0) {
    page.add(fmt::format("New since the {} run.", other));
  } else {
    page.add(page.words(fmt::format("{} against the {} run, which had {} here.",
                                    difference_text(cost.values[marked], before), other,
                                    value_text(before, run.totals[marked].unit))));
  }
  for (const messages::Note& note : baseline.notes) page.add(page.words(note.cause));
}

}  // namespace

bool is_comparable(const RunInfo& run) {
  using enum messages::RunResult;
  if (run.baselines && !run.baselines->empty() && differs_in_operations(run.baselines->front())) return false;
  return run.state == messages::RunState::finished && run.result != stopped && run.result != crashed &&
         run.result != skipped;
}

std::string hint_text(const RunInfo& run, const LineCost& cost, bool is_stale) {
  return with_staleness(compared_text(run, cost.values, cost.baseline_value), is_stale);
}

std::string totals_text(const RunInfo& run, bool is_stale) {
  if (run.totals.empty()) return outcome_text(run);
  Values values;
  for (const MetricTotal& total : run.totals) values.push_back(total.total);
  std::optional<std::int64_t> before;
  if (is_comparable(run) && run.baselines && !run.baselines->empty()) {
    const std::vector<MetricTotal>& totals = run.baselines->front().totals;
    if (!totals.empty()) before = totals[marked_metric(totals)].baseline_total;
  }
  std::vector<std::string> parts{compared_text(run, values, before)};
  if (const std::int64_t lost = value_in(run, values, "leak_space").value_or(0); lost > 0) {
    parts.push_back(bytes_text(lost) + " lost");
  }
  if (run.overruns && !run.overruns->empty()) parts.emplace_back("over budget");
  if (run.result == messages::RunResult::failed) parts.emplace_back("failed");
  if (run.result == messages::RunResult::crashed) parts.emplace_back("crashed");
  if (run.result == messages::RunResult::stopped) parts.emplace_back("stopped");
  if (run.result == messages::RunResult::skipped) parts.emplace_back("skipped");
  return with_staleness(fmt::format("{}", fmt::join(parts, separator)), is_stale);
}

std::string hover_text(const RunInfo& run, const LineCost& cost, bool is_stale, Markup markup) {
  const std::size_t marked = marked_metric(run.totals);
  const MetricTotal& metric = run.totals[marked];
  HoverPage page(markup);
  std::string share;
  if (cost.values[marked] > 0 && metric.total > 0) {
    const double percent = 100 * static_cast<double>(cost.values[marked]) / static_cast<double>(metric.total);
    share = page.words(fmt::format(", {} of its {}", percent_text(percent), in_sentence(metric.label)));
  }
  page.add(fmt::format("{} in {}{}", page.strong(compared_text(run, cost.values, std::nullopt)), page.name(run.title),
                       share));
  if (per_operation(run, cost.values)) {
    page.add(page.words(fmt::format("{} in all, over {} operation{}.", marked_text(run, cost.values),
                                    count_text(run.operations.value_or(0)), run.operations == 1 ? "" : "s")));
  }
  if (is_stale) page.add(page.strong("Stale:") + " this file has changed since that run.");
  add_comparison(run, cost, page);
  page.add_list("", fates_of(run, cost.values));
  for (const LineRemark& remark : cost.remarks) {
    std::vector<std::string> steps;
    steps.reserve(remark.details.size());
    for (const std::string& detail : remark.details) steps.push_back(page.words(detail));
    if (steps.empty()) page.add(page.words(remark.text));
    page.add_list(page.words(remark.text), steps);
  }

  const auto add_shares = [&](std::string_view heading, const std::vector<Share>& shares) {
    std::vector<std::string> items;
    for (const auto& [label, source, value] : shares) {
      std::string item = page.name(label);
      if (source) {
        item += page.words(fmt::format(" at {}:{}", source->file.substr(source->file.rfind('/') + 1), source->line));
      }
      items.push_back(item + ": " + page.words(value_text(value, metric.unit)));
    }
    page.add_list(heading, items);
  };
  add_shares("Types:", cost.types);
  add_shares("Called from:", cost.callers);
  if (run.sample_bytes) page.add(fmt::format("Estimated from one sample in about {}.", bytes_text(*run.sample_bytes)));
  return page.text();
}

std::optional<std::string> leak_text(const RunInfo& run, const LineCost& cost, bool is_stale) {
  const std::int64_t bytes = value_in(run, cost.values, "leak_space").value_or(0);
  const std::optional<std::int64_t> objects = value_in(run, cost.values, "leak_objects");
  if (bytes <= 0 && objects.value_or(0) <= 0) return std::nullopt;
  return with_staleness(fmt::format("{} leaks {} allocated here: never freed, and no longer reachable.",
                                    printable(run.title), blocks_text(run, bytes, objects, " in ")),
                        is_stale);
}

}  // namespace heaplight::views
