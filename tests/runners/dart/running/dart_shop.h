// A copy of the package in shop/, for the real `heaplight` and the real Dart to work on. Its package:test is the one in
// stand_in/, unless HEAPLIGHT_DART_PACKAGES names a package_config.json with the real one.
#pragma once

#include <cstdint>
#include <string>

#include "tests/runners/shop.h"

namespace heaplight::test {

/// As it is after `dart pub get`.
void copy_shop(const std::filesystem::path& folder);

class DartShop : public InScratch, public Shop {
 protected:
  /// The name must be encoded in a URI, too.
  DartShop() : Shop(folder, "my $hop é") {}
  void SetUp() override;

  /// How many objects of Order it allocated.
  std::int64_t orders_of(const std::string& arguments, int status = 0) {
    return profile_for({"types", "Order", "alloc_objects"}, arguments, status);
  }
};

}  // namespace heaplight::test
