// Where each thread stands: its registers, and how much of its stack is alive.
#pragma once

#include <sys/user.h>

#include <array>
#include <cstdint>

#include "runners/native/agent/leaks/range.h"

namespace heaplight::agent {

struct ThreadPosition {
  int id = 0;
  /// The address of glibc's descriptor, which is what `pthread_self` gives.
  std::uintptr_t descriptor = 0;
  /// What lies below this on its stack is dead.
  std::uintptr_t live_stack = 0;
  user_regs_struct registers{};
  std::array<std::uintptr_t, 32> vector_registers{};
};

/// Of the calling thread, as it was in the program's nearest frame. The frames below that are the agent's or those of
/// `exit`. They were laid over the program's dead ones, and stale pointers show through their gaps.
ThreadPosition position_in_program();

/// Holds the program's other threads still with `ptrace`, which needs no signal that they might block or see.
/// For the scanning process only. Should that die, the kernel lets them go on.
class StoppedThreads {
 public:
  /// `caller` waits for the scan already.
  StoppedThreads(int process_id, const ThreadPosition& caller);
  ~StoppedThreads();
  StoppedThreads(const StoppedThreads&) = delete;
  StoppedThreads& operator=(const StoppedThreads&) = delete;

  /// With the caller's.
  [[nodiscard]] const ScanList<ThreadPosition>& positions() const { return positions_; }

 private:
  /// False if there were none.
  bool stop_new_threads();
  void stop(int id);
  [[nodiscard]] bool has_ended(int id) const;

  int process_id_;
  ScanList<int> seen_;
  ScanList<ThreadPosition> positions_;
};

}  // namespace heaplight::agent
