// The installation of .NET that a run uses.
#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "runners/process/child.h"

namespace heaplight::runners::dotnet {

class Sdk {
 public:
  /// `program` is looked up on the PATH that `environment` leaves. Throws UserError if it is not there.
  explicit Sdk(const std::map<std::string, std::string>& environment, const std::string& program = "dotnet");

  /// The real `dotnet`, beside its sdk/ and shared/.
  [[nodiscard]] const std::filesystem::path& program() const { return program_; }
  [[nodiscard]] const std::map<std::string, std::string>& environment() const { return environment_; }

  [[nodiscard]] Command command(std::vector<std::string> arguments, const std::filesystem::path& folder) const;

  /// Such as 8 and 10.
  [[nodiscard]] std::vector<int> runtime_versions() const;

 private:
  std::filesystem::path program_;
  std::map<std::string, std::string> environment_;
};

/// Throws UserError if `status` is how .NET's host says that the runtime which `program` asks for is missing.
void throw_if_runtime_is_missing(const ExitStatus& status, const std::filesystem::path& program);

}  // namespace heaplight::runners::dotnet
