// The process's clock, which leaves out the time that it waits for the runner.
#pragma once

namespace heaplight::agent {

/// While this lasts, the process waits for the runner and its clock stands still.
class ClockStopped {
 public:
  ClockStopped();
  ~ClockStopped();
  ClockStopped(const ClockStopped&) = delete;
  ClockStopped& operator=(const ClockStopped&) = delete;
};

/// Call on attaching: a forked child's clock goes on from its parent's.
void start_clock();

}  // namespace heaplight::agent
