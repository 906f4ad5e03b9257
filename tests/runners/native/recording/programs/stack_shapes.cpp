// Allocates at the end of random chains of awkward frames, and prints for each allocation its size and
// the calls in this executable that libunwind finds on the stack, root first.
#define UNW_LOCAL_ONLY
#include <alloca.h>
#include <dlfcn.h>
#include <libunwind.h>
#include <pthread.h>

#include <array>
#include <csignal>
#include <cstdint>
#include <cstdio>
#include <cstdlib>

#include "site.h"

thread_local std::uint64_t seed;
thread_local int frames_left;

unsigned random_below(unsigned limit) {
  seed = seed * 6364136223846793005U + 1442695040888963407U;
  return static_cast<unsigned>(seed >> 33) % limit;
}

SITE std::size_t print_callers() {
  const std::size_t size = 1 + random_below(1000);
  unw_context_t context;
  unw_cursor_t cursor;
  unw_getcontext(&context);
  unw_init_local(&cursor, &context);
  Dl_info self{};
  dladdr(reinterpret_cast<void*>(print_callers), &self);
  std::array<unw_word_t, 512> calls{};
  std::size_t count = 0;
  // The first step leads to the allocating function, but to another call in it than the one to `malloc`.
  for (unw_step(&cursor); unw_step(&cursor) > 0;) {
    unw_word_t ip = 0;
    unw_get_reg(&cursor, UNW_REG_IP, &ip);
    Dl_info module{};
    if (dladdr(reinterpret_cast<void*>(ip), &module) == 0 || module.dli_fbase != self.dli_fbase) continue;  // NOLINT
    calls.at(count++) = ip - 1 - reinterpret_cast<unw_word_t>(self.dli_fbase);
  }
  std::printf("%zu", size);
  while (count != 0) std::printf(" %lu", calls[--count]);
  std::printf("\n");
  return size;
}

SITE void allocate() {
  std::free(used(std::malloc(print_callers())));
  used(0);
}

SITE void go_on();

// Twins have frames of one size, so the same depth is reached through different callers.
template <int Twin>
[[gnu::noinline]] void plain() {
  go_on();
  used(Twin);
}

SITE void large() {
  std::array<char, 5000> untouched;
  go_on();
  used(untouched.data());
}

// What earlier frames left in the space stays there, and looks like live return addresses.
template <int Twin>
[[gnu::noinline]] void variable() {
  used(alloca(16 + 16 * random_below(6)));
  go_on();
  used(Twin);
}

// For this GCC realigns the stack, and keeps the caller's stack pointer in the frame.
SITE void realigned() {
  alignas(128) std::array<char, 8> wide;
  used(alloca(16 + 16 * random_below(3)));
  go_on();
  used(wide.data());
}

SITE void through_libc() {
  std::array<int, 2> items{};
  std::qsort(items.data(), items.size(), sizeof(int), [](const void*, const void*) { return go_on(), used(0); });
}

SITE void through_signal() {
  struct sigaction action{};
  action.sa_handler = [](int) { go_on(), used(0); };
  action.sa_flags = SA_NODEFER | SA_ONSTACK;
  sigaction(SIGUSR1, &action, nullptr);
  used(raise(SIGUSR1));
}

// Its frame is found through a register that the agent's own walk does not follow.
extern "C" void through_rbx();
asm(R"(
  .pushsection .text
  .type through_rbx, @function
through_rbx:
  .cfi_startproc
  push %rbx
  .cfi_adjust_cfa_offset 8
  .cfi_offset %rbx, -16
  mov %rsp, %rbx
  .cfi_def_cfa_register %rbx
  and $-64, %rsp
  call go_on
  mov %rbx, %rsp
  .cfi_def_cfa_register %rsp
  pop %rbx
  .cfi_adjust_cfa_offset -8
  ret
  .cfi_endproc
  .size through_rbx, . - through_rbx
  .popsection
)");

SITE void go_on() {
  static constexpr std::array common{plain<0>, plain<1>, variable<0>, variable<1>, allocate, large, realigned};
  static constexpr std::array rare{through_libc, through_signal, through_rbx};
  if (--frames_left < 0) {
    allocate();
  } else {
    for (unsigned calls = 1 + random_below(2); calls != 0; --calls) {
      (random_below(12) == 0 ? rare.at(random_below(rare.size())) : common.at(random_below(common.size())))();
    }
  }
  ++frames_left;
}

// The same loop on top of many frames, so that the agent keeps its stacks. Towers differ in a frame or two, anywhere.
template <int Twin>
[[gnu::noinline]] void tower(int height) {
  if (height > 0) {
    (random_below(50) == 0 ? tower<1> : tower<0>)(height - 1);
  } else {
    for (int turn = 0; turn < 12; ++turn) {
      frames_left = static_cast<int>(random_below(2));
      go_on();
    }
  }
  used(Twin);
}

SITE void* run_chains(void* signal_stack) {
  const stack_t stack{signal_stack, signal_stack != nullptr ? 0 : SS_DISABLE, 1 << 20};
  sigaltstack(&stack, nullptr);
  seed = signal_stack != nullptr ? 1 : 2;
  for (int chain = 0; chain < 300; ++chain) {
    frames_left = 1 + chain % 9;
    go_on();
  }
  for (int count = 0; count < 60; ++count) tower<0>(70);
  return nullptr;
}

int main() {
  static std::array<char, 1 << 20> signal_stack;
  run_chains(nullptr);
  pthread_t thread = 0;
  pthread_create(&thread, nullptr, run_chains, signal_stack.data());
  return pthread_join(thread, nullptr);
}
