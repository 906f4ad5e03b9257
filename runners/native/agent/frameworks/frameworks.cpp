#include "runners/native/agent/frameworks/frameworks.h"

#include <array>
#include <bit>
#include <optional>

#include "runners/counting/agent/runner_link.h"
#include "runners/native/agent/frameworks/patch.h"
#include "runners/native/agent/process_state.h"
#include "runners/native/agent/test_scope.h"

namespace heaplight::agent {
namespace {

template <class T>
std::optional<T> read(Answer& answer) {
  std::array<std::uint64_t, sizeof(T) / sizeof(std::uint64_t)> words{};
  return answer.read(words) ? std::optional(std::bit_cast<T>(words)) : std::nullopt;
}

}  // namespace

void hook_test_framework() {
  Answer answer(Topic::test_hooks, process.id);
  const auto order = read<TestOrder>(answer);
  if (!order) return;
  follow_order(*order);
  while (const auto hook = read<TestHook>(answer)) {
    switch (order->framework) {
      case TestOrder::Framework::gtest:
        hook_gtest(*hook);
        break;
      case TestOrder::Framework::catch2:
        hook_catch2(*hook, *order);
        break;
      case TestOrder::Framework::doctest:
        hook_doctest(*hook, *order);
        break;
    }
  }
  finish_patching();
}

}  // namespace heaplight::agent
