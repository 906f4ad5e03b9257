// A profile as one HTML file that shows the panel with no daemon and no network.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include "daemon/workspace/profile_source.h"

namespace heaplight::web {

/// Opens `source` itself, so the caller need not. The page starts on `metric`, and has the others too.
/// Throws UserError or Cancelled, and then has not called `write`.
void write_html(const workspace::ProfileSource& source, const std::optional<std::string>& metric,
                const std::function<void(std::string_view)>& write);

}  // namespace heaplight::web
