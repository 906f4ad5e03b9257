// Knows when a GoogleTest test is running, and which threads and stacks are the test's.
//
// GoogleTest is usually linked statically and exports nothing to interpose. But it creates each test
// through a virtual function and destroys it through another, and no optimizer can inline those away.
// The runner finds the first in the symbol table; the agent points both at itself.
#pragma once

#include <cstdint>

namespace heaplight::agent {

/// Call once, attached, before `main`.
void hook_test_factories();

/// From the start of the fixture's constructor to the end of its destructor. A forked child inherits it.
bool is_in_test();

bool is_older_than_test(int thread_id);

/// Whether the framework allocates here for its own bookkeeping. May wait for the runner.
bool is_framework_stack(std::uint32_t shared_node);

}  // namespace heaplight::agent
