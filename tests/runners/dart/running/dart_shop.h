// A copy of the package in shop/, for the real `heaplight` and the real Dart to work on. Its package:test is the one in
// stand_in/, unless HEAPLIGHT_DART_PACKAGES names a package_config.json with the real one.
#pragma once

#include <gmock/gmock.h>

#include <cstdint>
#include <string>

#include "tests/daemon/session.h"

namespace heaplight::test {

/// As it is after `dart pub get`.
void copy_shop(const std::filesystem::path& folder);

class DartShop : public testing::Test {
 protected:
  void SetUp() override;

  /// Runs it in the package's folder, and returns its output and its errors. It must end with `status`.
  std::string check_run(const std::string& script, int status = 0) const;
  /// Runs `heaplight ARGUMENTS`, of `test` or `run`, and returns how many objects of Order it allocated.
  std::int64_t orders_of(const std::string& arguments, int status = 0);

  /// These characters show up any path that is not quoted, or not encoded in a URI.
  static constexpr const char* shop_name = "my $hop é";
  [[nodiscard]] std::filesystem::path shop() const { return folder_ / shop_name; }
  void write(const std::string& name, std::string_view text) const { folder_.write(shop() / name, text); }

  Scratch folder_;
  std::string printed_;  ///< By the last `orders_of`.
};

}  // namespace heaplight::test
