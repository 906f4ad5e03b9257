// The real `heaplight`, started by a shell in a scratch folder that also holds its cache.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "tests/support/scratch.h"

namespace heaplight::test {

class Session {
 public:
  /// What standard input and output are. Standard error goes to the terminal, or else nowhere.
  enum class Line : std::uint8_t { socket, terminal };

  Session(const Scratch& folder, const std::string& script, Line line = Line::socket);
  ~Session();
  Session(const Session&) = delete;
  Session& operator=(const Session&) = delete;

  void type(std::string_view text) const;
  void end_input() const;
  /// The script must `exec` its last command for that to get the signal.
  void signal(int number) const;
  /// Until that command has taken the last Ctrl-C. Another one before then would merge with it.
  void await_interrupt() const;

  /// What has come, as soon as anything has; empty at the end of the output, or after minutes of silence.
  [[nodiscard]] std::string read() const;
  /// Everything up to and including `text`. Throws if the output ends first.
  std::string read_through(std::string_view text);
  std::string read_rest();
  /// As a shell would report it.
  int wait();

 private:
  int line_ = -1;
  int pid_ = -1;
  std::string unread_;
};

struct Finished {
  int status = 0;
  std::string output;
  std::string errors;
};

/// With no input.
Finished run_script(const Scratch& folder, const std::string& script);

/// Makes `folder` a CMake project whose `app_test.cpp` holds these tests, each on the line of its number:
///   7 App.Leaks keeps 3 blocks of 100 bytes.
///   8 App.Aborts allocates 7 bytes first.
///   9 App.Serves allocates 64 bytes, prints "serving as PID", and never ends.
///   10 App.Floods prints 40 MB.
void write_project(const Scratch& folder);

}  // namespace heaplight::test
