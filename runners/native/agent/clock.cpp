#include "runners/native/agent/clock.h"

#include "runners/native/agent/process_state.h"

namespace heaplight::agent {
namespace {

std::uint64_t inherited_wait_ns;

}  // namespace

// The runner answers one question at a time anyway.
ClockStopped::ClockStopped() {
  pthread_mutex_lock(&process.clock_mutex);
  shared::Header& header = *process.tables.header;
  header.clock_stopped_ns = header.clock_ns();
}

ClockStopped::~ClockStopped() {
  shared::Header& header = *process.tables.header;
  header.waited_ns = inherited_wait_ns = shared::monotonic_ns() - header.clock_stopped_ns;
  header.clock_stopped_ns = 0;
  pthread_mutex_unlock(&process.clock_mutex);
}

void start_clock() { process.tables.header->waited_ns = inherited_wait_ns; }

}  // namespace heaplight::agent
