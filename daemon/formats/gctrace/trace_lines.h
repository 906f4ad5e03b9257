// The lines that Go's runtime prints under GODEBUG=gctrace=1 and scavtrace=1, from Go 1.5 on.
// Each `take_` function reads from the start of its text, and on success leaves what follows the line.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>

namespace heaplight::formats {

/// What Go calls MB.
inline constexpr std::uint64_t mebibyte = 1 << 20;

struct GcLine {
  /// Go 1.5 has five phases, and later versions three. The last but one is the concurrent marking.
  static constexpr std::size_t most_phases = 5;

  std::uint64_t number = 0;
  std::uint64_t start_ns = 0;
  std::size_t phase_count = 0;
  std::array<std::uint64_t, most_phases> clock_ns{};
  std::array<std::uint64_t, most_phases> cpu_ns{};
  std::array<std::uint64_t, 3> marking_cpu_ns{};  ///< Assist, background and idle.
  std::array<std::uint64_t, 3> heap_bytes{};      ///< At the start, at the end, and live.
  std::optional<std::uint64_t> goal_bytes;        ///< With GOGC=off there is none.
  std::uint32_t cpu_percent = 0;
  std::uint32_t processors = 0;
  std::optional<bool> is_forced;  ///< Unknown if other output follows on the line, since it may have come first.

  [[nodiscard]] std::uint64_t duration_ns() const;
  [[nodiscard]] std::uint64_t end_ns() const { return start_ns + duration_ns(); }

  bool operator==(const GcLine&) const = default;
};

/// In bytes, but for the last. Each era of Go tells some of them. What was released since the line before is not
/// among them, since a curve would show it as lasting.
enum class ScavengerFigure : std::uint8_t { in_use, idle, from_system, released, consumed, utilization_percent };
using ScavengerLine = std::array<std::optional<std::uint64_t>, 6>;

/// Whether it starts as such a line does, whatever has become of the rest.
bool starts_like_gc_line(std::string_view text);
bool starts_like_scavenger_line(std::string_view text);

std::optional<GcLine> take_gc_line(std::string_view& text);
std::optional<ScavengerLine> take_scavenger_line(std::string_view& text);

}  // namespace heaplight::formats
