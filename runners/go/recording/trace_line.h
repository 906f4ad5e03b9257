// Reads what the agent sends when a collection has ended.
#pragma once

#include <cstdint>
#include <optional>

#include "protocol/run.pb.h"
#include "runners/go/recording/agent_link.h"

namespace heaplight::runners::go {

/// With GOGC=off the collector's goal is as high as a number goes. From here up, it stands for none.
inline constexpr std::uint64_t no_goal_bytes = std::uint64_t{1} << 50;

/// Its start is a time of the agent's clock.
std::optional<records::Collection> collection_of(Message trace_line);

}  // namespace heaplight::runners::go
