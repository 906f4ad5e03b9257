// What a build system hands to a test framework. Neither knows the other.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "runners/emitting/notes.h"
#include "runners/process/child.h"

namespace heaplight::runners::native {

/// One way in which the project itself runs a test program.
struct Invocation {
  Command command;
  /// The argument that is the program: above 0 behind a wrapper, and none if it is only a part of an argument.
  std::optional<std::size_t> program_index = 0;
  std::vector<Note> notes;

  [[nodiscard]] bool is_wrapped() const { return program_index != 0; }
};

struct TestProgram {
  std::string name;
  std::filesystem::path executable;
  std::vector<Invocation> invocations;  ///< At least one.
};

/// The program by itself, with the same folder, environment and arguments.
inline Invocation unwrapped(Invocation invocation, const TestProgram& program) {
  auto& arguments = invocation.command.arguments;
  const std::size_t wrapper_size = invocation.program_index ? *invocation.program_index + 1 : arguments.size();
  arguments.erase(arguments.begin(), arguments.begin() + static_cast<std::ptrdiff_t>(wrapper_size));
  arguments.insert(arguments.begin(), program.executable);
  invocation.program_index = 0;
  return invocation;
}

}  // namespace heaplight::runners::native
