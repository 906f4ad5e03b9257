#include "runners/native/agent/frameworks/body.h"

#include <atomic>
#include <cstdint>

#include "runners/native/agent/process_state.h"
#include "runners/native/agent/test_scope.h"

namespace heaplight::agent {
namespace {

const void* running_test;
Turn running_turn;
std::atomic<bool> is_in_pass;

struct Pass {
  Pass() { is_in_pass = true; }
  ~Pass() { is_in_pass = false; }
  Pass(const Pass&) = delete;
  Pass& operator=(const Pass&) = delete;

  Doing doing{Activity::program};
};

[[gnu::noinline]] void name_caller_and_call(Method method, void* object) {
  if (process.link == ProcessState::Link::attached) {
    const Doing doing(Activity::agent);
    const auto caller = reinterpret_cast<std::uintptr_t>(__builtin_return_address(0));
    process.code.name_callee(caller, reinterpret_cast<std::uintptr_t>(method), process.tables);
    outdate_threads();
  }
  method(object);
}

}  // namespace

void call_as_user(Method method, void* object) {
  name_caller_and_call(method, object);
  asm volatile("" ::: "memory");
}

void begin_passes(const void* test) {
  if (test == running_test) return;
  end_passes();
  running_test = test;
  running_turn = begin_test(test);
  self.activity = Activity::framework;
}

void run_pass(Method method, void* object) {
  if (running_turn == Turn::passed_over) return;
  const Pass pass;
  call_as_user(method, object);
}

void end_passes() {
  // A framework that has caught a fatal signal reports the test's end from the handler.
  if (running_test == nullptr || is_in_pass) return;
  running_test = nullptr;
  self.activity = Activity::program;
  end_test();
}

}  // namespace heaplight::agent
