// Asks the client for those of its own settings that runners build by, such as Go's build tags.
#pragma once

#include <string>

#include "daemon/rpc/client.h"
#include "daemon/workspace/tests.h"

namespace heaplight::rpc {

/// As they hold for a file or folder. Only the event loop may call it, and only another thread the result.
workspace::AskedSettings ask_for_settings(Client& client, const std::string& uri);

}  // namespace heaplight::rpc
