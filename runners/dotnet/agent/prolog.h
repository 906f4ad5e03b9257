// How to get from a frame of managed code to its caller, read from the method's first instructions.
#pragma once

#include <cstdint>

#include "runners/counting/agent/frame_rule.h"

namespace heaplight::agent::dotnet {

/// The rule holds at every call that the method makes.
FrameRule rule_from_prolog(const std::uint8_t* code);

}  // namespace heaplight::agent::dotnet
