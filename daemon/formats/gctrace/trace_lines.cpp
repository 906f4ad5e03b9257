#include "daemon/formats/gctrace/trace_lines.h"

#include <charconv>
#include <cmath>
#include <numeric>

#include "daemon/formats/line_scanner.h"

namespace heaplight::formats {
namespace {

constexpr std::uint64_t kibibyte = 1 << 10;
/// Anything larger is damage, or the goal of a collector that is turned off.
constexpr std::uint64_t most_bytes = std::uint64_t{1} << 56;
constexpr double most_ns = 5e16;

bool take_time(LineScanner& scanner, double unit_ns, std::uint64_t& time_ns) {
  const std::string_view text = scanner.rest();
  double value = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value, std::chars_format::fixed);
  if (error != std::errc() || !std::isfinite(value) || value < 0 || value * unit_ns > most_ns) return false;
  time_ns = std::llround(value * unit_ns);
  return scanner.take(text.substr(0, end - text.data()));
}

bool take_ms(LineScanner& scanner, std::uint64_t& time_ns) { return take_time(scanner, 1e6, time_ns); }

bool take_size(LineScanner& scanner, std::uint64_t unit_bytes, std::uint64_t& bytes) {
  if (!scanner.take_number(bytes) || bytes > most_bytes / unit_bytes) return false;
  bytes *= unit_bytes;
  return true;
}

/// `gc 4 @`
bool take_head(LineScanner& scanner, std::uint64_t& number) {
  return scanner.take("gc ") && scanner.take_number(number) && number <= most_bytes && scanner.take("@");
}

/// `7.581s 0%:`, perhaps with a remark in brackets before the colon.
bool take_moment(LineScanner& scanner, GcLine& line) {
  if (!take_time(scanner, 1e9, line.start_ns) || !scanner.take("s")) return false;
  if (!scanner.take_number(line.cpu_percent) || !scanner.take("%")) return false;
  if (scanner.take("(")) {
    scanner.take_until("():");
    if (!scanner.take(")")) return false;
  }
  return scanner.take(":");
}

/// `0.016+175+0.18 ms clock, 0.13+0.44/2.9/178+1.4 ms cpu,`
bool take_phases(LineScanner& scanner, GcLine& line) {
  do {
    if (line.phase_count == GcLine::most_phases || !take_ms(scanner, line.clock_ns[line.phase_count])) return false;
    ++line.phase_count;
  } while (scanner.take("+"));
  if ((line.phase_count != 3 && line.phase_count != GcLine::most_phases) || !scanner.take("ms clock,")) return false;
  for (std::size_t phase = 0; phase < line.phase_count; ++phase) {
    if ((phase > 0 && !scanner.take("+")) || !take_ms(scanner, line.cpu_ns[phase])) return false;
    if (phase != line.phase_count - 2) continue;
    auto& [assist, background, idle] = line.marking_cpu_ns;
    if (!scanner.take("/") || !take_ms(scanner, background) || !scanner.take("/") || !take_ms(scanner, idle))
      return false;
    assist = line.cpu_ns[phase];
    line.cpu_ns[phase] += background + idle;
  }
  return scanner.take("ms cpu,");
}

/// `231->231->139 MB, 265 MB goal,`
bool take_heap(LineScanner& scanner, GcLine& line) {
  for (std::size_t i = 0; i < line.heap_bytes.size(); ++i) {
    if ((i > 0 && !scanner.take("->")) || !take_size(scanner, mebibyte, line.heap_bytes[i])) return false;
  }
  std::uint64_t goal = 0;
  if (!scanner.take("MB,") || !scanner.take_number(goal) || !scanner.take("MB goal,")) return false;
  if (goal <= most_bytes / mebibyte) line.goal_bytes = goal * mebibyte;
  return true;
}

/// `0 MB stacks, 0 MB globals, 8 P (forced)`, with any number of those sizes.
bool take_ending(LineScanner& scanner, GcLine& line) {
  while (scanner.take_number(line.processors)) {
    if (scanner.take("P")) {
      // What closes a line that is wrapped in quotes, a colour, markup or a table.
      constexpr std::string_view closers = "\"'\\\x1B<,|";
      if (scanner.take("(forced)")) {
        line.is_forced = true;
      } else if (scanner.rest().empty() || closers.find(scanner.rest().front()) != std::string_view::npos) {
        line.is_forced = false;
      }
      return true;
    }
    if (!scanner.take("MB")) return false;
    scanner.take_until(", ");
    if (!scanner.take(",")) return false;
  }
  return false;
}

/// `scvg2:`, with -1 for a forced one, and with no number in Go 1.13.
bool take_old_head(LineScanner& scanner) {
  if (!scanner.take("scvg")) return false;
  std::int64_t number = 0;
  scanner.take_number(number);
  return scanner.take(":");
}

/// A number with these words after it, or else nothing.
bool skip_size(LineScanner& scanner, std::string_view words) {
  LineScanner ahead = scanner;
  if (std::uint64_t size = 0; !ahead.take_number(size) || !ahead.take(words)) return false;
  scanner = ahead;
  return true;
}

bool take_figure(LineScanner& scanner, std::uint64_t unit, ScavengerFigure figure, ScavengerLine& line) {
  return take_size(scanner, unit, line[static_cast<std::size_t>(figure)].emplace());
}

/// Up to Go 1.13: `129 MB released`, or `inuse: 144, idle: 129, sys: 274, released: 0, consumed: 274 (MB)`.
bool take_old_figures(LineScanner& scanner, ScavengerLine& line) {
  using enum ScavengerFigure;
  if (!scanner.take("inuse:")) {
    return skip_size(scanner, "MB released") || skip_size(scanner, "KB released");
  }
  const auto take = [&](ScavengerFigure figure, std::string_view next) {
    return take_figure(scanner, mebibyte, figure, line) && scanner.take(next);
  };
  return take(in_use, ", idle:") && take(idle, ", sys:") && take(from_system, ", released:") &&
         take(released, ", consumed:") && take(consumed, "(MB)");
}

/// From Go 1.14: `8 KiB work, 64 KiB total, 93% util`. Some versions put a number first, and the latest have
/// `8 KiB work (bg), 0 KiB work (eager), 64 KiB now, 93% util`.
bool take_new_figures(LineScanner& scanner, ScavengerLine& line) {
  using enum ScavengerFigure;
  std::uint64_t number = 0;
  if (LineScanner ahead = scanner; ahead.take_number(number) && !ahead.rest().starts_with("KiB")) scanner = ahead;
  if (!skip_size(scanner, "KiB work")) return false;
  if (scanner.take("(bg),") && !skip_size(scanner, "KiB work (eager)")) return false;
  return scanner.take(",") && take_figure(scanner, kibibyte, released, line) &&
         (scanner.take("KiB total,") || scanner.take("KiB now,")) &&
         take_figure(scanner, 1, utilization_percent, line) && scanner.take("% util");
}

}  // namespace

std::uint64_t GcLine::duration_ns() const { return std::reduce(clock_ns.begin(), clock_ns.end()); }

bool starts_like_gc_line(std::string_view text) {
  LineScanner scanner(text);
  std::uint64_t number = 0;
  return take_head(scanner, number);
}

bool starts_like_scavenger_line(std::string_view text) {
  LineScanner scanner(text);
  std::uint64_t number = 0;
  return scanner.take("scav ") ? scanner.take_number(number) : take_old_head(scanner);
}

std::optional<GcLine> take_gc_line(std::string_view& text) {
  LineScanner scanner(text);
  GcLine line;
  if (!take_head(scanner, line.number) || !take_moment(scanner, line) || !take_phases(scanner, line) ||
      !take_heap(scanner, line) || !take_ending(scanner, line)) {
    return std::nullopt;
  }
  text = scanner.rest();
  return line;
}

std::optional<ScavengerLine> take_scavenger_line(std::string_view& text) {
  LineScanner scanner(text);
  ScavengerLine line;
  const bool is_read = scanner.take("scav ") ? take_new_figures(scanner, line)
                                             : take_old_head(scanner) && take_old_figures(scanner, line);
  if (!is_read) return std::nullopt;
  text = scanner.rest();
  return line;
}

}  // namespace heaplight::formats
