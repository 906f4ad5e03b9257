// The words of the marks in an editor. Each run here has a profile, and is compared with the first of its baselines.
// A mark is stale when the code has changed since its run.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "daemon/views/marks/line_costs.h"
#include "protocol/generated/messages.h"

namespace heaplight::views {

enum class Markup : std::uint8_t { plain, markdown };

/// False for a run that was cut short, whose lines would all seem to have improved, and for a benchmark that was
/// repeated more or less often than its baseline.
bool is_comparable(const messages::RunInfo& run);

/// "1.2 MB · 10,000 objects · −92%", or for a benchmark "48 B/op · 2 objects/op"
std::string hint_text(const messages::RunInfo& run, const LineCost& cost, bool is_stale);

/// The same for the run as a whole, with how it ended if that was not well.
std::string totals_text(const messages::RunInfo& run, bool is_stale);

std::string hover_text(const messages::RunInfo& run, const LineCost& cost, bool is_stale, Markup markup);

/// Nothing unless the line lost memory.
std::optional<std::string> leak_text(const messages::RunInfo& run, const LineCost& cost, bool is_stale);

}  // namespace heaplight::views
