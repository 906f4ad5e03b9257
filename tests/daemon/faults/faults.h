// A fixture for what goes wrong around a run. Its program and its build are shell scripts, so they can misbehave at
// will and cost no compiler.
#pragma once

#include <gmock/gmock.h>
#include <sys/resource.h>

#include <functional>
#include <string>
#include <vector>

#include "tests/daemon/rpc_client.h"

namespace heaplight::test {

class Faults : public RpcClient {
 protected:
  /// The daemon is initialized, and its TMPDIR is the folder `tmp`.
  Faults();
  ~Faults() override;

  /// Starts another daemon in the place of this one.
  void restart();
  /// With SIGKILL. Checks that it leaves no process and no temporary file, and starts another.
  void kill_daemon();
  /// The names of all that this test has started and that still run, whoever their parents are now.
  [[nodiscard]] std::vector<std::string> processes() const;
  /// Has the daemon run `build`, and then profile `program`. The request's id is `id`.
  void profile_script(const std::string& id, const std::string& program, const std::string& build = "true") const;
  /// The number that a script prints as "pid N".
  int printed_pid();
  /// With the same TMPDIR. What it prints on either stream is returned.
  std::string check_script(const std::string& script, int status) const;
  /// False if that cannot be brought about for the processes that the test starts from now on.
  [[nodiscard]] bool make_read_only(const std::string& folders) const;

  /// Whether a script can have a disk of its own.
  [[nodiscard]] bool can_mount() const;
  /// As `check_script`, with a new disk of 4 MB at the folder `disk`, where the cache and the state are. The script's
  /// command `fill` leaves no room on it, and `rm disk/filler` undoes that.
  [[nodiscard]] std::string check_on_small_disk(const std::string& script) const;

  int daemon_pid = 0;
};

/// To that process, every disk is full from now on. RLIM_INFINITY makes room again.
void limit_file_size(int process, rlim_t bytes);

/// Waits for it, up to two minutes.
bool eventually(const std::function<bool()>& holds);

}  // namespace heaplight::test
