// Tells the blocks that a test has lost from those that the program can still reach.
#pragma once

namespace heaplight::agent {

/// Call attached, as the agent, on the test's thread, once the test has ended.
void scan_for_leaks();

}  // namespace heaplight::agent
