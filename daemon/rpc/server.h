#pragma once

#include <string>

namespace heaplight::rpc {

/// Serves one client until it sends `exit`, its input ends or a signal comes, and every run has ended.
/// Returns the exit status.
int serve(int input, int output, const std::string& version);

}  // namespace heaplight::rpc
