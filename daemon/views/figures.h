// Numbers and outcomes in words, the same in a terminal and in an editor's messages.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "protocol/generated/messages.h"

namespace heaplight::views {

/// "10,000"
std::string count_text(std::int64_t count);
/// "1 object", "10,000 objects"
std::string objects_text(std::int64_t count);
/// "950 B", "1.2 MB"
std::string bytes_text(std::int64_t bytes);
/// Bytes or a count, as `unit` says; any other unit is named.
std::string value_text(std::int64_t value, std::string_view unit);
/// "12.5%". Rounding never turns a part into nothing or into the whole.
std::string percent_text(double percent);

/// Whether allocations went unseen.
bool is_undercount(const messages::RunInfo& run);
/// A run's total with its certainty: "1.2 MB", "about 1.2 MB", "at least 1.2 MB", or "unknown" for a zero
/// that is an undercount.
std::string total_text(const messages::RunInfo& run, const messages::MetricTotal& total);
/// What follows a run's title: "passed in 12 ms", "was ended by SIGSEGV after 1.5 s".
std::string outcome_text(const messages::RunInfo& run);

}  // namespace heaplight::views
