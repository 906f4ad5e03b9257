// Serves the panel for one profile to the browsers of this machine.
#pragma once

#include <functional>
#include <optional>
#include <string>

#include "daemon/workspace/profile_source.h"
#include "protocol/generated/messages.h"

namespace heaplight::web {

/// Returns after SIGINT, SIGTERM or SIGHUP. `address` is `[HOST]:PORT`. Whatever is wrong with an argument is thrown
/// as a UserError before `on_ready` is called with the panel's URL.
void serve_panel(const workspace::ProfileSource& source, const std::optional<std::string>& metric,
                 const std::optional<workspace::ProfileSource>& baseline, const std::string& address,
                 const std::function<void(const std::string& url, const messages::RunInfo& run)>& on_ready);

}  // namespace heaplight::web
