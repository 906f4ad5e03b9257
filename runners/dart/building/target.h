// What is to be compiled and run, and with which SDK and options.
#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "runners/dart/building/packages.h"
#include "runners/runner.h"

namespace heaplight::runners::dart {

struct Target {
  std::filesystem::path dart;
  std::filesystem::path script;  ///< Absolute.
  bool is_suite = false;         ///< The agent calls its `main`, which declares tests.
  /// For the VM, each in one word. The packages are not among them.
  std::vector<std::string> options;
  Packages packages;
  std::map<std::string, std::optional<std::string>> environment;

  /// The script, as it is known within its package.
  [[nodiscard]] std::string name() const;
  /// Where `dart test` would run it.
  [[nodiscard]] std::filesystem::path home() const;
};

/// The launch's build flags come before `options`. Throws UserError if there is no SDK, or an option cannot be had.
Target target_of(const std::string& dart, const std::filesystem::path& script, const std::vector<std::string>& options,
                 const Launch& launch);

Target target_of(const TestRequest& request);

/// What to do about Flutter code, which the SDK's own VM cannot run.
inline constexpr const char* attach_step =
    "Start the app with `flutter run`, and give the address of the Dart VM service that it prints to "
    "`heaplight attach`.";

}  // namespace heaplight::runners::dart
