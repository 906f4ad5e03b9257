// Opens the user's browser. Unlike every other child of Heaplight's, it stays when Heaplight ends.
#pragma once

#include <string>

namespace heaplight::web {

/// Tries the commands in $BROWSER, then xdg-open. Returns whether one started.
bool open_in_browser(const std::string& url);

}  // namespace heaplight::web
