// Reads what the agent sends when a collection has ended.
#pragma once

#include <optional>

#include "protocol/run.pb.h"
#include "runners/go/recording/agent_link.h"

namespace heaplight::runners::go {

/// Its start is a time of the agent's clock.
std::optional<records::Collection> collection_of(Message trace_line);

}  // namespace heaplight::runners::go
