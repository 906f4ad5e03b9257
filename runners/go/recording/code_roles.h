// Whose code a frame is, and so which allocations are a test's own.
#pragma once

#include <cstdint>
#include <filesystem>
#include <span>
#include <string>
#include <string_view>

#include "runners/go/package.h"

namespace heaplight::runners::go {

enum class Role : std::uint8_t {
  user,  ///< Dependencies too.
  library,
  runtime,
  housekeeping,  ///< The runtime's own work, which falls on a test's goroutine by chance.
  framework,
  cleanup,  ///< The framework's function that calls one of the test's cleanups.
  agent,
};

class CodeRoles {
 public:
  explicit CodeRoles(const BuildSetup& setup);

  /// A file of package runtime, as the executable names it.
  void learn_root_from(std::string_view runtime_file);

  [[nodiscard]] Role role_of(std::string_view function, std::string_view file) const;
  /// Undoes -trimpath, for the standard library and the package's own module.
  [[nodiscard]] std::string located(std::string_view file) const;

 private:
  [[nodiscard]] bool is_standard(std::string_view file) const;

  std::filesystem::path standard_folder_;
  std::string standard_prefix_;
  std::filesystem::path module_folder_;
  std::string module_prefix_;
};

/// `stack` is innermost first.
bool is_the_tests_own(std::span<const Role> stack);

}  // namespace heaplight::runners::go
