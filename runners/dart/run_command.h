// Understands the command in `heaplight run -- dart …`.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace heaplight::runners::dart {

struct RunCommand {
  std::vector<std::string> options;  ///< For the VM, each in one word.
  std::filesystem::path script;      ///< Absolute, and it exists.
  std::vector<std::string> arguments;
};

/// Also for those that cannot be profiled, since the native runner would see nothing of their heap.
bool is_dart_command(const std::vector<std::string>& command);

/// `folder` is where it would run. Throws UserError unless it runs a program in the SDK's VM.
RunCommand parse_run_command(const std::vector<std::string>& command, const std::filesystem::path& folder);

}  // namespace heaplight::runners::dart
