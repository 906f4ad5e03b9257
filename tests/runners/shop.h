// A copy of a runtime's sample project, for the real `heaplight` and the real toolchain to work on.
#pragma once

#include <gmock/gmock.h>

#include <cstdint>
#include <filesystem>
#include <nlohmann/json_fwd.hpp>
#include <string>
#include <string_view>
#include <utility>

#include "tests/daemon/session.h"

namespace heaplight::test {

/// The first base of a fixture that has no other folder.
struct InScratch : testing::Test {
  Scratch folder;
};

/// A figure in a report: the field of the first row whose name ends so.
struct Figure {
  std::string view;
  std::string name_ending;
  std::string field;
};

class Shop {
 protected:
  /// Odd characters in `name` show up any path that is not quoted. Each script starts with `prologue`.
  Shop(const Scratch& parent, std::string name, std::string prologue = "")
      : parent_(parent), name_(std::move(name)), prologue_(std::move(prologue)) {}

  [[nodiscard]] std::filesystem::path shop() const { return parent_ / name_; }
  void write(const std::string& name, std::string_view text) const { parent_.write(shop() / name, text); }

  /// In the project's folder.
  [[nodiscard]] Finished run(const std::string& script) const;
  /// Its output and its errors. The script must end with `status`.
  std::string check_run(const std::string& script, int status = 0) const;
  /// Runs `heaplight ARGUMENTS`, of `test` or `run`. It is 0 if the run has no such row, and -1 if there is no run.
  std::int64_t profile_for(const Figure& figure, const std::string& arguments, int status);
  /// A view of that run, with any flags.
  [[nodiscard]] nlohmann::json report(const std::string& view) const;

  std::string printed;  ///< By the last `profile_for`.

 private:
  const Scratch& parent_;
  std::string name_;
  std::string prologue_;
};

}  // namespace heaplight::test
