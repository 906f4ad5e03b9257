// Tells test_scope.h where a test starts and ends.
//
// A framework is usually linked statically and exports nothing to interpose. But each runs its tests through virtual
// functions that no optimizer can inline away. The runner finds their tables among the symbols, and the agent points
// them at itself.
#pragma once

#include "runners/native/agent/messages.h"

namespace heaplight::agent {

/// Call once, attached, before `main`.
void hook_test_framework();

void hook_gtest(const TestHook& hook);
void hook_catch2(const TestHook& hook, const TestOrder& order);
void hook_doctest(const TestHook& hook, const TestOrder& order);

}  // namespace heaplight::agent
