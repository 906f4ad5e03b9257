// What the agent does before `main`. Libraries may well have allocated by then; the hooks need none of this.
#include "runners/native/agent/allocator_probe.h"
#include "runners/native/agent/frameworks/frameworks.h"
#include "runners/native/agent/loader_hooks.h"
#include "runners/native/agent/new_hooks.h"
#include "runners/native/agent/process_state.h"

namespace heaplight::agent {
namespace {

[[gnu::constructor]] void start_up() {
  const KeepErrno keep;
  const Doing doing(Activity::agent);
  find_next_operators();
  find_next_loader_functions();
  if (!attach()) return;
  probe_own_allocator();
  if (process.scope != Scope::test) return;
  // The runner looks for tests in every module that it knows of.
  process.code.refresh(process.tables);
  hook_test_framework();
}

}  // namespace
}  // namespace heaplight::agent
