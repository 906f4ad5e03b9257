// What a build adds to the user's code, so that the agent runs in it. Line numbers stay as they are.
#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "runners/go/package.h"

namespace heaplight::runners::go {

/// The agent reads the runtime's own data, which was laid out otherwise before Go 1.19.
constexpr int oldest_minor_version = 19;

/// How the names of the agent's files start. The compiler takes a package's files in order, and these come first.
constexpr std::string_view agent_file_prefix = "0heaplight_";

enum class Scope : std::uint8_t {
  program,  ///< Everything that a main package does.
  test,     ///< Only what one test, benchmark, example or fuzz target allocates.
};

struct Instrumentation {
  /// For `-overlay`: the text that the compiler finds at each path, in place of a file or beside the others. A
  /// command that names a package by its files must name those that start with `agent_file_prefix` too.
  std::map<std::filesystem::path, std::string> files;
  std::vector<std::string> linker_flags;  ///< To join with the user's `-ldflags`.
};

/// The same for every test of a package, so that they share one executable.
Instrumentation instrument(const BuildSetup& setup, Scope scope);

}  // namespace heaplight::runners::go
