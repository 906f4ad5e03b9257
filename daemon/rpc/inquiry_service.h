// The requests that only a live program can answer.
#pragma once

#include "daemon/rpc/client.h"
#include "daemon/workspace/editing/workbench.h"

namespace heaplight::rpc {

void serve_inquiries(Client& client, workspace::Workbench& workbench);

}  // namespace heaplight::rpc
