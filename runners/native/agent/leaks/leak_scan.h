// Tells the blocks that a test or a program has lost from those that it can still reach.
//
// The scan runs in a process of its own that shares the program's memory. That one may trace the program's threads,
// has its own stack, descriptors and signal handlers, and can fail without harm to the program.
#pragma once

namespace heaplight::agent {

/// Call attached, as the agent, on the test's thread, once the test has ended. A program is scanned at its exit.
void scan_for_leaks();

}  // namespace heaplight::agent
