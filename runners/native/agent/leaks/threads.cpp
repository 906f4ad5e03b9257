#include "runners/native/agent/leaks/threads.h"

#include <dirent.h>
#include <pthread.h>
#include <sys/ptrace.h>
#include <sys/wait.h>
#include <unwind.h>

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <ctime>
#include <span>

#include "runners/native/agent/leaks/proc_file.h"
#include "runners/native/agent/leaks/runtime_modules.h"
#include "runners/native/agent/process_state.h"

namespace heaplight::agent {
namespace {

/// A function may keep values this far below the stack pointer.
constexpr std::uintptr_t red_zone_bytes = 128;

_Unwind_Reason_Code take_frame(_Unwind_Context* frame, void* data) {
  int was_interrupted = 0;
  const std::uintptr_t ip = _Unwind_GetIPInfo(frame, &was_interrupted);
  // The registers of a frame that a signal interrupted are on the stack below it.
  if (was_interrupted != 0 || ip == 0) return _URC_END_OF_STACK;
  auto& position = *static_cast<ThreadPosition*>(data);
  position.live_stack = _Unwind_GetCFA(frame);
  // The registers that a call preserves, by their DWARF numbers.
  position.registers = {.r15 = _Unwind_GetGR(frame, 15),
                        .r14 = _Unwind_GetGR(frame, 14),
                        .r13 = _Unwind_GetGR(frame, 13),
                        .r12 = _Unwind_GetGR(frame, 12),
                        .rbp = _Unwind_GetGR(frame, 6),
                        .rbx = _Unwind_GetGR(frame, 3),
                        .rsp = position.live_stack};
  const RuntimeModules& modules = runtime_modules;
  const bool is_runtime = modules.agent.holds(ip) || modules.loader.holds(ip) || modules.libc.holds(ip);
  return is_runtime ? _URC_NO_REASON : _URC_END_OF_STACK;
}

long trace(int request, int id, std::uintptr_t data = 0) { return syscall(SYS_ptrace, request, id, nullptr, data); }

/// False if the thread ended instead.
bool interrupt(int id) {
  trace(PTRACE_INTERRUPT, id);
  for (int status = 0; syscall(SYS_wait4, id, &status, __WALL, nullptr) == id && WIFSTOPPED(status);) {
    if (status >> 16 == PTRACE_EVENT_STOP) return true;
    // A signal of the program's came first. Its stop may have used up our request.
    trace(PTRACE_INTERRUPT, id);
    trace(PTRACE_CONT, id, WSTOPSIG(status));
  }
  return false;
}

/// A few calls, such as `epoll_wait`, fail with EINTR after any stop. This has the kernel make them again.
void hide_interruption(int id, user_regs_struct registers) {
  constexpr long restart_unless_handled = -514;  // The kernel's ERESTARTNOHAND.
  const auto call = static_cast<long>(registers.orig_rax);
  if (call < 0 || call == SYS_close || static_cast<long>(registers.rax) != -EINTR) return;
  registers.rax = restart_unless_handled;
  trace(PTRACE_SETREGS, id, range_of(registers).start);
}

/// Within `realloc`, a block is in no map, and what it points to would seem lost.
bool is_resizing(const ThreadPosition& thread) {
  // This process has its caller's thread-local storage, and every thread has ours at the same offset.
  const std::uintptr_t flag = thread.descriptor + (range_of(self.is_resizing).start - pthread_self());
  std::uintptr_t word = 0;
  return syscall(SYS_ptrace, PTRACE_PEEKDATA, thread.id, flag, &word) == 0 && word % 256 != 0;
}

}  // namespace

ThreadPosition position_in_program() {
  ThreadPosition position{.id = static_cast<int>(syscall(SYS_gettid)), .descriptor = pthread_self()};
  _Unwind_Backtrace(take_frame, &position);
  return position;
}

StoppedThreads::StoppedThreads(int process_id, const ThreadPosition& caller) : process_id_(process_id) {
  seen_.add(caller.id);
  positions_.add(caller);
  // One that has not stopped yet may start another.
  while (stop_new_threads()) {
  }
}

StoppedThreads::~StoppedThreads() {
  for (const ThreadPosition& thread : std::span(positions_).subspan(1)) trace(PTRACE_DETACH, thread.id);
}

bool StoppedThreads::stop_new_threads() {
  std::array<char, 32> path;
  static_cast<void>(std::snprintf(path.data(), path.size(), "/proc/%d/task", process_id_));
  const long folder = syscall(SYS_openat, AT_FDCWD, path.data(), O_RDONLY | O_DIRECTORY);
  if (folder < 0) give_up_scan();
  const std::size_t seen_before = seen_.size();
  bool has_caller = false;
  alignas(dirent64) std::array<char, 4096> entries;
  for (long size = 0; (size = syscall(SYS_getdents64, folder, entries.data(), entries.size())) > 0;) {
    for (long offset = 0; offset < size;) {
      const auto* const entry = reinterpret_cast<const dirent64*>(&entries[offset]);
      offset += entry->d_reclen;
      const auto id = static_cast<int>(std::strtol(entry->d_name, nullptr, 10));
      has_caller = has_caller || id == seen_[0];
      if (id != 0 && std::ranges::find(seen_, id) == seen_.end()) seen_.add(id);
    }
  }
  syscall(SYS_close, folder);
  // This /proc may be another namespace's, whose numbers mean other threads.
  if (!has_caller) give_up_scan();
  for (const int id : std::span(seen_).subspan(seen_before)) stop(id);
  return seen_.size() != seen_before;
}

void StoppedThreads::stop(int id) {
  if (trace(PTRACE_SEIZE, id) != 0) {
    if (errno != ESRCH && !has_ended(id)) give_up_scan();
    return;
  }
  ThreadPosition thread{.id = id};
  for (int tries_left = 1000;; --tries_left) {
    if (!interrupt(id)) return;
    if (tries_left == 0 || trace(PTRACE_GETREGS, id, range_of(thread.registers).start) != 0) give_up_scan();
    hide_interruption(id, thread.registers);
    thread.descriptor = thread.registers.fs_base;
    if (!is_resizing(thread)) break;
    trace(PTRACE_CONT, id);
    const timespec pause{.tv_nsec = 50'000};
    syscall(SYS_nanosleep, &pause, nullptr);
  }
  thread.live_stack = thread.registers.rsp - red_zone_bytes;
  user_fpregs_struct others{};
  trace(PTRACE_GETFPREGS, id, range_of(others).start);
  static_assert(sizeof thread.vector_registers == sizeof others.xmm_space);
  std::memcpy(thread.vector_registers.data(), others.xmm_space, sizeof others.xmm_space);
  positions_.add(thread);
}

bool StoppedThreads::has_ended(int id) const {
  std::array<char, 64> path;
  static_cast<void>(std::snprintf(path.data(), path.size(), "/proc/%d/task/%d/status", process_id_, id));
  bool has_memory = false;
  for_each_line(path.data(), [&](std::string_view line) { has_memory = has_memory || line.starts_with("VmSize:"); });
  return !has_memory;
}

}  // namespace heaplight::agent
