// Catch2 runs each pass of a test through its invoker, and tells the reporter when the test has ended.
#include <algorithm>
#include <cstddef>

#include "runners/counting/agent/pages.h"
#include "runners/native/agent/frameworks/body.h"
#include "runners/native/agent/frameworks/frameworks.h"
#include "runners/native/agent/frameworks/patch.h"

namespace heaplight::agent {
namespace {

/// Catch::TestInvokerAsFunction
struct FunctionInvoker {
  void** table;
  Method function;
};

/// A std::vector, in libstdc++ and libc++ alike.
struct Vector {
  std::byte *begin, *end, *storage_end;
};

Vector tests_twice;

void invoke_function(FunctionInvoker* invoker) {
  begin_passes(invoker);
  run_pass(invoker->function, nullptr);
}

enum class Step : std::uint8_t { prepare, invoke, tear_down };

template <Step Which>
void invoke_method(void* invoker) {
  begin_passes(invoker);
  run_pass(original_of(invoker, invoke_method<Which>), invoker);
}

void test_case_ended(void* reporter, const void* statistics) {
  end_passes();
  original_of(reporter, test_case_ended)(reporter, statistics);
}

/// Catch2 has no option to repeat, but it runs a test that is listed twice. It only reads the list, so copies of the
/// bytes will do.
const Vector* all_tests_sorted(const void* registry, const void* configuration) {
  const Vector* const tests = original_of(registry, all_tests_sorted)(registry, configuration);
  const auto size = static_cast<std::size_t>(tests->end - tests->begin);
  auto* const copy = map_pages<std::byte>(2 * size);
  if (copy == nullptr) return tests;
  madvise(copy, 2 * size, MADV_DOFORK);
  std::byte* const end = std::copy_n(tests->begin, size, std::copy_n(tests->begin, size, copy));
  tests_twice = {copy, end, end};
  return &tests_twice;
}

}  // namespace

void hook_catch2(const TestHook& hook, const TestOrder& order) {
  // An invoker's table ends with `invoke` and two destructors. Since version 3.7 two methods come before them.
  const std::size_t invoke_slot = methods_of(hook).size() - 3;
  switch (hook.kind) {
    case TestHook::Kind::catch2_function:
      patch_method(hook, invoke_slot, reinterpret_cast<void*>(invoke_function));
      break;
    case TestHook::Kind::catch2_fixture:
      patch_method(hook, 0, reinterpret_cast<void*>(invoke_method<Step::prepare>));
      patch_method(hook, 1, reinterpret_cast<void*>(invoke_method<Step::tear_down>));
      [[fallthrough]];
    case TestHook::Kind::catch2_method:
      patch_method(hook, invoke_slot, reinterpret_cast<void*>(invoke_method<Step::invoke>));
      break;
    case TestHook::Kind::catch2_test_end:
      patch_named_method(hook, reinterpret_cast<void*>(test_case_ended));
      break;
    case TestHook::Kind::catch2_registry:
      if (order.warms_up != 0) patch_named_method(hook, reinterpret_cast<void*>(all_tests_sorted));
      break;
    default:
      break;
  }
}

}  // namespace heaplight::agent
