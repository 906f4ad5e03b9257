// Amounts as people write them, in the units that Heaplight prints. Each gives nothing for any other text.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

namespace heaplight::workspace {

/// "4096", "950 B", "1.5 MB", "64KiB". A kB is 1,000 bytes.
std::optional<std::int64_t> parse_bytes(std::string_view text);
/// "10000", "10,000", "10,000 objects"
std::optional<std::int64_t> parse_count(std::string_view text);
/// "500 ms", "1.5 s", "2min", "1h". A bare number is seconds.
std::optional<std::int64_t> parse_duration_ms(std::string_view text);
/// "5%", "0". Any other bare number could be a fraction as well as a percentage.
std::optional<double> parse_percent(std::string_view text);

}  // namespace heaplight::workspace
