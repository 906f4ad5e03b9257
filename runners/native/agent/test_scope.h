// Knows when a test is running, and which threads and stacks are the test's. The hooks in frameworks/ tell it.
#pragma once

#include <cstdint>

#include "runners/native/agent/messages.h"

namespace heaplight::agent {

/// Call before the first test.
void follow_order(const TestOrder& given);

enum class Turn : std::uint8_t {
  passed_over,  ///< Not one of the chosen tests, so its body should not run.
  warm_up,
  recorded,
};

/// `test` is any address that stands for this test each time that it runs.
Turn begin_test(const void* test);

/// Follows each `begin_test`, whatever the turn.
void end_test();

/// From the start of a recorded test's fixture to the fixture's end. A forked child inherits it.
bool is_in_test();

bool is_older_than_test(int thread_id);

/// Whether the framework allocates here for its own bookkeeping. May wait for the runner.
bool is_framework_stack(std::uint32_t shared_node);

}  // namespace heaplight::agent
