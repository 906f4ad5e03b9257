// The panel as `npm run build` bundles it for a browser. It is installed beside the binary, not compiled into it,
// so that building the binary needs no Node.
#pragma once

#include <string>
#include <string_view>

namespace heaplight::web {

/// Throws UserError if it is not installed.
std::string read_panel_file(std::string_view name);

}  // namespace heaplight::web
