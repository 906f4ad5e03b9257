// The class table as a terminal shows it.
#pragma once

#include <cstdint>
#include <optional>

#include "daemon/cli/console.h"
#include "protocol/generated/messages.h"

namespace heaplight::cli {

/// The table must be of a snapshot. `against` is the one that it was compared with.
void print_classes(Console& console, const messages::ClassTable& table, std::optional<std::int64_t> against);

}  // namespace heaplight::cli
