// The agent links no C++ runtime, since a C program would get that runtime's allocations. These are the
// few parts of one that compilers call by themselves. None is exported.
#include <unwind.h>

#include <cstdint>
#include <cstdlib>

extern "C" {
// NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming): the ABI fixes these names.

_Unwind_Reason_Code __gcc_personality_v0(int, _Unwind_Action, std::uint64_t, _Unwind_Exception*, _Unwind_Context*);

// `std::bad_alloc` passes through the hooks. They only have cleanups, which libgcc's C personality can run.
[[gnu::used]] _Unwind_Reason_Code __gxx_personality_v0(int version, _Unwind_Action actions, std::uint64_t kind,
                                                       _Unwind_Exception* exception, _Unwind_Context* context) {
  return __gcc_personality_v0(version, actions, kind, exception, context);
}

// What an exception in a `noexcept` function leads to, in one compiler or another.
[[gnu::used]] void _ZSt9terminatev() { std::abort(); }
[[gnu::used]] void __cxa_call_terminate(void*) { std::abort(); }
[[gnu::used]] void* __cxa_begin_catch(void*) { std::abort(); }

// NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming)
}
