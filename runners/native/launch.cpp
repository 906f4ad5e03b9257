#include "runners/native/launch.h"

namespace heaplight::runners::native {

Command placed(Command command, const Launch& launch) {
  for (const auto& [name, value] : launch.environment) command.environment[name] = value;
  if (launch.working_folder.empty()) return command;
  // A relative path to the program was meant from the old folder.
  if (!command.arguments.empty() && command.arguments.front().find('/') != std::string::npos) {
    command.arguments.front() = std::filesystem::absolute(command.directory / command.arguments.front());
  }
  command.directory = launch.working_folder;
  return command;
}

TestProgram launched(TestProgram program, const Launch& launch) {
  for (Invocation& invocation : program.invocations) {
    // A shell command that holds the program would not pass arguments on.
    if (!invocation.program_index && !launch.arguments.empty()) invocation = unwrapped(invocation, program);
    auto& arguments = invocation.command.arguments;
    if (invocation.program_index > 0 && !launch.working_folder.empty()) {
      arguments[invocation.program_index.value_or(0)] = program.executable;
    }
    arguments.insert(arguments.end(), launch.arguments.begin(), launch.arguments.end());
    invocation.command = placed(std::move(invocation.command), launch);
  }
  return program;
}

}  // namespace heaplight::runners::native
