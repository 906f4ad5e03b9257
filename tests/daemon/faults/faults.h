// A fixture for what goes wrong around a run. Its program and its build are shell scripts, so they can misbehave at
// will and cost no compiler.
#pragma once

#include <gmock/gmock.h>
#include <sys/resource.h>

#include <string>

#include "tests/daemon/rpc_client.h"

namespace heaplight::test {

class Faults : public RpcClient {
 protected:
  /// The daemon is initialized, and its TMPDIR is the folder `tmp`.
  Faults();
  ~Faults() override;

  /// Starts another daemon in the place of this one.
  void restart();
  /// Has the daemon run `build`, and then profile `program`. The request's id is `id`.
  void profile_script(const std::string& id, const std::string& program, const std::string& build = "true") const;
  /// The number that a script prints as "pid N;".
  int printed_pid();
  /// With the same TMPDIR. What it prints on either stream is returned.
  std::string check_script(const std::string& script, int status) const;
  /// False if that cannot be brought about for the processes that the test starts from now on.
  [[nodiscard]] bool make_read_only(const std::string& folders) const;

  int daemon_pid = 0;
};

/// To that process, every disk is full from now on. RLIM_INFINITY makes room again.
void limit_file_size(int process, rlim_t bytes);

/// Waits for it, up to half a minute.
bool comes_to_an_end(int process);

}  // namespace heaplight::test
