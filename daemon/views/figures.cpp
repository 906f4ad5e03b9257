#include "daemon/views/figures.h"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <cmath>
#include <csignal>
#include <utility>
#include <vector>

namespace heaplight::views {
namespace {

/// Three significant digits.
std::string time_text(double nanoseconds) {
  constexpr std::pair<double, std::string_view> units[] = {{1e9, "s"}, {1e6, "ms"}, {1e3, "µs"}};
  for (const auto& [size, name] : units) {
    const double amount = nanoseconds / size;
    const double digits = std::abs(amount);
    if (digits >= 0.9995) return fmt::format("{:.{}f} {}", amount, digits < 9.995 ? 2 : digits < 99.95 ? 1 : 0, name);
  }
  return fmt::format("{:.0f} ns", nanoseconds);
}

std::string signal_text(std::int64_t signal) {
  constexpr std::pair<int, std::string_view> names[] = {
      {SIGABRT, "SIGABRT"}, {SIGBUS, "SIGBUS"},   {SIGFPE, "SIGFPE"},   {SIGHUP, "SIGHUP"},
      {SIGILL, "SIGILL"},   {SIGINT, "SIGINT"},   {SIGKILL, "SIGKILL"}, {SIGPIPE, "SIGPIPE"},
      {SIGQUIT, "SIGQUIT"}, {SIGSEGV, "SIGSEGV"}, {SIGTERM, "SIGTERM"}, {SIGTRAP, "SIGTRAP"},
  };
  for (const auto& [number, name] : names) {
    if (number == signal) return std::string(name);
  }
  return fmt::format("signal {}", signal);
}

}  // namespace

std::string count_text(std::int64_t count) {
  std::string digits = std::to_string(count);
  const std::size_t sign_size = count < 0 ? 1 : 0;
  for (std::size_t end = digits.size(); end > sign_size + 3; end -= 3) digits.insert(end - 3, 1, ',');
  return digits;
}

std::string objects_text(std::int64_t count) { return count_text(count) + (count == 1 ? " object" : " objects"); }

std::string bytes_text(std::int64_t bytes) {
  if (bytes > -1000 && bytes < 1000) return fmt::format("{} B", bytes);
  auto amount = static_cast<double>(bytes) / 1000;
  std::string_view prefixes = "kMGTPE";
  while (std::abs(amount) >= 999.95) {
    amount /= 1000;
    prefixes.remove_prefix(1);
  }
  return fmt::format("{:.1f} {}B", amount, prefixes.front());
}

std::string value_text(std::int64_t value, std::string_view unit) {
  if (unit == "bytes") return bytes_text(value);
  constexpr std::pair<std::string_view, double> nanoseconds_in[] = {
      {"nanoseconds", 1}, {"microseconds", 1e3}, {"milliseconds", 1e6}, {"seconds", 1e9}};
  for (const auto& [name, size] : nanoseconds_in) {
    if (unit == name) return time_text(static_cast<double>(value) * size);
  }
  return unit == "count" || unit.empty() ? count_text(value) : fmt::format("{} {}", count_text(value), unit);
}

std::string percent_text(double percent) {
  if (percent < 0) return percent > -0.05 ? ">-0.1%" : '-' + percent_text(-percent);
  if (percent <= 0 || percent >= 100) return percent <= 0 ? "0%" : "100%";
  return percent < 0.05 ? "<0.1%" : fmt::format("{:.1f}%", std::min(percent, 99.9));
}

std::string duration_text(double milliseconds) {
  if (milliseconds < 999.5) return fmt::format("{:.{}f} ms", milliseconds, milliseconds < 9.95 ? 1 : 0);
  if (milliseconds < 120'000) return fmt::format("{:.1f} s", milliseconds / 1000);
  return fmt::format("{:.0f} min", milliseconds / 60'000);
}

std::string in_sentence(std::string label) {
  const auto letter = [&](std::size_t at) { return static_cast<unsigned char>(label[at]); };
  if (label.size() > 1 && std::isupper(letter(1)) == 0) label.front() = static_cast<char>(std::tolower(letter(0)));
  return label;
}

std::string shortened(const std::string& text, std::size_t most_characters) {
  std::vector<std::size_t> starts;
  for (std::size_t i = 0; i < text.size(); ++i) {
    if ((static_cast<unsigned char>(text[i]) & 0xC0) != 0x80) starts.push_back(i);
  }
  if (starts.size() <= most_characters) return text;
  const std::size_t side = std::max<std::size_t>((most_characters - 1) / 2, 1);
  return text.substr(0, starts[side]) + "…" + text.substr(starts[starts.size() - side]);
}

bool is_undercount(const messages::RunInfo& run) {
  return std::ranges::count(run.notes, messages::NoteLevel::undercount, &messages::Note::level) > 0;
}

bool traces_chosen_classes(const messages::RunInfo& run) { return run.knows && run.knows->instances.value_or(false); }

std::string total_text(const messages::RunInfo& run, const messages::MetricTotal& total) {
  const std::string amount = total.unit == "count" && total.name.ends_with("_objects")
                                 ? objects_text(total.total)
                                 : value_text(total.total, total.unit);
  if (is_undercount(run)) return total.total == 0 ? "unknown" : "at least " + amount;
  return run.sample_bytes ? "about " + amount : amount;
}

std::string per_operation_text(double amount, const messages::MetricTotal& metric) {
  const bool is_bytes = metric.unit == "bytes";
  const bool is_objects = metric.unit == "count" && metric.name.ends_with("_objects");
  const double size = std::abs(amount);
  if (size >= 99.95) {
    const std::int64_t whole = std::llround(amount);
    return (is_objects ? objects_text(whole) : value_text(whole, metric.unit)) + "/op";
  }
  const double scale = size < 10 ? 100 : 10;
  const std::string number =
      amount > 0 && amount < 0.005 ? "<0.01" : fmt::format("{}", std::round(amount * scale) / scale);
  if (is_bytes || is_objects) return number + (is_bytes ? " B/op" : number == "1" ? " object/op" : " objects/op");
  return number + (metric.unit == "count" ? "" : " " + metric.unit) + "/op";
}

std::string outcome_text(const messages::RunInfo& run) {
  const std::string duration = duration_text(run.duration_ms.value_or(0));
  if (!run.result && run.state == messages::RunState::finished) {
    if (run.knows && !run.knows->stacks.value_or(true)) return "is a garbage collector's log of " + duration;
    return run.duration_ms.value_or(0) > 0 ? "is a profile of " + duration : "is a profile";
  }
  if (!run.result) return "is incomplete: its record ends after " + duration;
  switch (*run.result) {
    case messages::RunResult::passed:
      return "passed in " + duration;
    case messages::RunResult::failed:
      return "failed in " + duration;
    case messages::RunResult::skipped:
      return "was skipped";
    case messages::RunResult::stopped:
      return "was stopped after " + duration;
    case messages::RunResult::crashed:
    case messages::RunResult::exited:
      break;
  }
  if (run.signal) return fmt::format("was ended by {} after {}", signal_text(*run.signal), duration);
  return fmt::format("exited with status {} after {}", run.exit_code.value_or(0), duration);
}

}  // namespace heaplight::views
