// Starts, watches and ends a child process. One thread at a time may use a Child.
#pragma once

#include <chrono>
#include <filesystem>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "runners/runner.h"

namespace heaplight::runners {

struct Command {
  std::vector<std::string> arguments;  ///< The first is the program, looked up on PATH if it has no slash.
  std::filesystem::path directory;     ///< Empty for Heaplight's own.
  /// Changes to Heaplight's own environment; no value removes the variable.
  std::map<std::string, std::optional<std::string>> environment;
  /// The time that the child has to shut down, from `terminate` until it is killed.
  std::chrono::milliseconds grace = std::chrono::seconds(10);
  /// If set, an absolute path that is free. It is a folder for as long as the child or any descendant lives, and then
  /// goes with all that is in it, even if Heaplight was killed.
  std::filesystem::path scratch_folder;
};

struct ExitStatus {
  int code = 0;
  int signal = 0;  ///< 0 unless a signal ended it.

  [[nodiscard]] bool succeeded() const { return code == 0 && signal == 0; }
};

using OutputHandler = std::function<void(std::string_view)>;

/// The value that `command` would find in its environment.
std::optional<std::string> variable_of(const Command& command, const std::string& name);

/// The file that `command` would execute. Throws UserError if there is none, or it cannot be executed.
std::filesystem::path find_program(const Command& command);

bool has_program(const Command& command);

/// No process that it started outlives this object, or Heaplight.
class Child {
 public:
  /// With a handler, the child has its own process group, reads /dev/null, inherits no descriptor, and
  /// its output and errors go to the handler. Without one it shares Heaplight's streams and terminal.
  Child(const Command& command, OutputHandler on_output);
  ~Child();
  Child(const Child&) = delete;
  Child& operator=(const Child&) = delete;

  [[nodiscard]] int pid() const;

  /// Passes on output until the child has ended or the time is up, and returns the moment it has ended.
  /// After `terminate` or `kill`, it has ended only once all that it started has.
  std::optional<ExitStatus> wait_for(std::chrono::milliseconds time);

  /// Acts on `level` once, however often it is called. After `terminate`, `wait_for` kills a child
  /// that has had its time to shut down.
  void stop(StopLevel level);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace heaplight::runners
