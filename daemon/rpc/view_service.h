#pragma once

#include "daemon/rpc/client.h"
#include "daemon/workspace/editing/workbench.h"

namespace heaplight::rpc {

/// Answers the requests for views, and those that lead between a view and the source.
void serve_views(Client& client, workspace::Workbench& workbench);

}  // namespace heaplight::rpc
