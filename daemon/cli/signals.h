// What signals mean to the command line.
#pragma once

#include "runners/runner.h"

namespace heaplight::cli {

/// Makes a write to a closed pipe, or past the file size limit, fail instead of ending Heaplight.
void survive_failed_writes();

/// From now on, a signal to stop raises `requested_stop` instead of ending Heaplight.
void catch_stop_signals(bool program_shares_terminal);

runners::StopLevel requested_stop();

/// From now on, SIGUSR1 asks to start or stop collection.
void catch_toggle_signal();

/// Whether such a request was waiting.
bool take_toggle();

/// What a shell would report had the last signal to stop ended Heaplight.
int exit_status_when_stopped();

}  // namespace heaplight::cli
