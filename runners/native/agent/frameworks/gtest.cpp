// GoogleTest creates each test through a virtual function, and destroys it through another.
#include <array>

#include "runners/native/agent/frameworks/body.h"
#include "runners/native/agent/frameworks/frameworks.h"
#include "runners/native/agent/frameworks/patch.h"
#include "runners/native/agent/test_scope.h"

namespace heaplight::agent {
namespace {

// Positions in the virtual tables of testing::internal::TestFactoryBase and testing::Test.
constexpr std::size_t create_test_slot = 2;
constexpr std::size_t deleting_destructor_slot = 1;
constexpr std::size_t set_up_slot = 2;
constexpr std::size_t tear_down_slot = 3;
constexpr std::size_t test_body_slot = 4;

struct Patch {
  void** slot;
  void* original;
};

/// Of the running test's class, by position.
std::array<Patch, test_body_slot + 1> test_methods;
void* running_test;

/// Ends the test when the scope is left, by an exception too, unless told that the test goes on.
struct TestEnd {
  bool is_due = true;
  ~TestEnd() {
    if (!is_due) return;
    running_test = nullptr;
    end_test();
  }
};

Method original_method(std::size_t position) { return reinterpret_cast<Method>(test_methods[position].original); }

void patch_test(std::size_t position, Method replacement) {
  void** const slot = *static_cast<void***>(running_test) + position;
  test_methods[position] = {slot, overwrite(slot, reinterpret_cast<void*>(replacement))};
}

template <std::size_t Position>
void call_method(void* test) {
  call_as_user(original_method(Position), test);
}

void delete_test(void* test) {
  const TestEnd end{test == running_test};
  for (const Patch& patch : test_methods) {
    if (end.is_due && patch.original != nullptr) overwrite(patch.slot, patch.original);
  }
  original_method(deleting_destructor_slot)(test);
}

void* create_test(void* factory) {
  TestEnd end;
  begin_test(factory);
  running_test = original_of(factory, create_test)(factory);
  if (running_test == nullptr) return nullptr;
  patch_test(deleting_destructor_slot, delete_test);
  patch_test(set_up_slot, call_method<set_up_slot>);
  patch_test(tear_down_slot, call_method<tear_down_slot>);
  patch_test(test_body_slot, call_method<test_body_slot>);
  end.is_due = false;
  return running_test;
}

}  // namespace

void hook_gtest(const TestHook& hook) { patch_method(hook, create_test_slot, reinterpret_cast<void*>(create_test)); }

}  // namespace heaplight::agent
