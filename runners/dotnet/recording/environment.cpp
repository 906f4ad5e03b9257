#include "runners/dotnet/recording/environment.h"

#include <fmt/format.h>

#include <array>
#include <cstdlib>

#include "protocol/error.h"
#include "runners/counting/agent/question.h"
#include "runners/counting/recording/agent_file.h"
#include "runners/dotnet/agent/messages.h"

namespace heaplight::runners::dotnet {
namespace {

constexpr std::array profiler_prefixes{"CORECLR_", "DOTNET_"};
constexpr std::array setting_prefixes{"DOTNET_", "COMPlus_"};

/// The runtime reads a switch as a hexadecimal number.
std::optional<bool> switch_of(const Command& command, const std::string& name) {
  const std::string value = variable_of(command, name).value_or("");
  return value.empty() ? std::nullopt : std::optional(std::strtoul(value.c_str(), nullptr, 16) != 0);
}

void refuse_other_profiler(const Command& command) {
  for (const std::string prefix : profiler_prefixes) {
    if (switch_of(command, prefix + "ENABLE_PROFILING") != true) continue;
    for (const std::string id_prefix : profiler_prefixes) {
      const std::string id = variable_of(command, id_prefix + "PROFILER").value_or("");
      if (id.empty() || id == agent::dotnet::profiler_id) continue;
      throw UserError(fmt::format("{}PROFILER names another profiler, {}, and .NET loads only one.", id_prefix, id),
                      fmt::format("Unset {}ENABLE_PROFILING for this run, or turn off the tool that sets it.", prefix));
    }
  }
}

/// What else the user has turned off stays off.
void allow_profilers(Command& command) {
  bool was_all_off = false;
  for (const std::string prefix : setting_prefixes) {
    was_all_off = was_all_off || switch_of(command, prefix + "EnableDiagnostics") == false;
  }
  for (const std::string prefix : setting_prefixes) {
    command.environment[prefix + "EnableDiagnostics"] = "1";
    command.environment[prefix + "EnableDiagnostics_Profiler"] = "1";
  }
  if (!was_all_off) return;
  command.environment["DOTNET_EnableDiagnostics_IPC"] = "0";
  command.environment["DOTNET_EnableDiagnostics_Debugger"] = "0";
}

}  // namespace

Command with_agent(Command command, const std::string& link) {
  refuse_other_profiler(command);
  allow_profilers(command);
  // Each of these would come before the plain names.
  for (const std::string prefix : profiler_prefixes) {
    for (const char* name :
         {"ENABLE_PROFILING", "PROFILER", "PROFILER_PATH", "PROFILER_PATH_64", "PROFILER_PATH_ARM64"}) {
      command.environment[prefix + name] = std::nullopt;
    }
  }
  command.environment["CORECLR_ENABLE_PROFILING"] = "1";
  command.environment["CORECLR_PROFILER"] = agent::dotnet::profiler_id;
  command.environment["CORECLR_PROFILER_PATH"] = find_agent("libheaplight_dotnet_agent.so");
  command.environment[agent::link_variable] = link;
  // VSTest would kill the test's process before its final collection.
  constexpr const char* patience_ms = "VSTEST_TESTHOST_SHUTDOWN_TIMEOUT";
  if (!variable_of(command, patience_ms)) command.environment[patience_ms] = "60000";
  return command;
}

}  // namespace heaplight::runners::dotnet
