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
/// Bytes, a count or a time, as `unit` says; any other unit is named.
std::string value_text(std::int64_t value, std::string_view unit);
/// "12.5%". Rounding never turns a part into nothing or into the whole.
std::string percent_text(double percent);

/// "0.3 ms", "12 ms", "1.5 s"
std::string duration_text(double milliseconds);
/// A label as it reads within a sentence: "allocated bytes", but "CPU time".
std::string in_sentence(std::string label);
/// UTF-8 text with its middle left out if it has more than `most_characters`.
std::string shortened(const std::string& text, std::size_t most_characters);

/// Whether allocations went unseen.
bool is_undercount(const messages::RunInfo& run);
/// Whether it has the allocations only of the classes that were traced.
bool traces_chosen_classes(const messages::RunInfo& run);
/// A run's total with its certainty: "1.2 MB", "about 1.2 MB", "at least 1.2 MB", or "unknown" for a zero
/// that is an undercount.
std::string total_text(const messages::RunInfo& run, const messages::MetricTotal& total);
/// "48 B/op", "2 objects/op", "0.25 objects/op". Rounding never turns something into nothing.
std::string per_operation_text(double amount, const messages::MetricTotal& metric);
/// What follows a run's title: "passed in 12 ms", "was ended by SIGSEGV after 1.5 s".
std::string outcome_text(const messages::RunInfo& run);

}  // namespace heaplight::views
