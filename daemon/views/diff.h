#pragma once

#include <optional>
#include <string>

#include "daemon/profile/profile.h"
#include "daemon/views/context.h"
#include "protocol/generated/messages.h"

namespace heaplight::views {

/// All that changed since the context's baseline, which it must have. With no metric, it is in the first that both
/// runs know. Throws UserError if the baseline lacks the metric.
messages::Diff diff(const profile::Profile& profile, const std::optional<std::string>& metric, const Context& context);

}  // namespace heaplight::views
