// A target hands any bytes to one family of parsers, as Heaplight would. libFuzzer drives it in `./dev fuzz`, and
// replay_test.cpp gives it the files of inputs/NAME/.
#pragma once

#include <filesystem>
#include <map>
#include <stdexcept>
#include <string>
#include <string_view>

#include "protocol/error.h"

namespace heaplight::fuzz {

/// Returns whether the bytes meant anything to a parser. Any exception is a finding.
using Target = bool (*)(std::string_view bytes);

const std::map<std::string, Target>& targets();

inline void require(bool holds, const char* rule) {
  if (!holds) throw std::logic_error(std::string("It does not hold that ") + rule + '.');
}

/// For a parser that may refuse its input.
template <class Read>
bool is_accepted(const Read& read) try {
  read();
  return true;
} catch (const UserError& error) {
  require(!error.next_step().empty(), "an error names the next step");
  return false;
}

/// For a parser that takes a path. The folder is this process's own.
std::filesystem::path as_file(const std::filesystem::path& name, std::string_view bytes);

// profiles.cpp
bool foreign_profile(std::string_view bytes);
bool run_file(std::string_view bytes);

// agents.cpp
bool native_memory(std::string_view bytes);
bool dotnet_memory(std::string_view bytes);
bool go_messages(std::string_view bytes);

// sources.cpp
bool cpp_source(std::string_view bytes);
bool go_source(std::string_view bytes);
bool csharp_source(std::string_view bytes);
bool dart_source(std::string_view bytes);
bool names(std::string_view bytes);

// projects.cpp
bool settings(std::string_view bytes);
bool json_files(std::string_view bytes);
bool xml_files(std::string_view bytes);
bool build_output(std::string_view bytes);
bool assembly(std::string_view bytes);

// messages.cpp
bool rpc_messages(std::string_view bytes);

}  // namespace heaplight::fuzz
