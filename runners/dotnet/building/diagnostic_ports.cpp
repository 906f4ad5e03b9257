#include "runners/dotnet/building/diagnostic_ports.h"

#include <fmt/format.h>

#include <filesystem>
#include <string>

#include "runners/storage/paths.h"

namespace heaplight::runners::dotnet {

Command without_diagnostic_ports(Command command) {
  command.environment["DOTNET_EnableDiagnostics"] = "0";
  return command;
}

void remove_diagnostic_ports(const Command& command, const std::set<std::uint32_t>& processes) {
  const std::string chosen = variable_of(command, "TMPDIR").value_or("");
  for (const std::filesystem::path& file : entries_of(chosen.empty() ? "/tmp" : command.directory / chosen)) {
    const std::string name = file.filename();
    for (const std::uint32_t process : processes) {
      const bool is_port = name.starts_with(fmt::format("clr-debug-pipe-{}-", process)) ||
                           name.starts_with(fmt::format("dotnet-diagnostic-{}-", process));
      // The number may be another process's by now.
      if (std::error_code ignored; is_port && !std::filesystem::exists(fmt::format("/proc/{}", process), ignored)) {
        std::filesystem::remove(file, ignored);
      }
    }
  }
}

}  // namespace heaplight::runners::dotnet
