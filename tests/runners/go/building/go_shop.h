// A copy of the module in shop/, for the real `heaplight` and the real Go to work on.
#pragma once

#include <cstdint>
#include <string>

#include "tests/runners/shop.h"

namespace heaplight::test {

class GoShop : public InScratch, public Shop {
 protected:
  GoShop();
  void SetUp() override;

  /// How many objects prices.Keep allocated.
  std::int64_t kept_by(const std::string& arguments, int status = 0) {
    return profile_for({"methods --metric alloc_objects", ".Keep", "self"}, arguments, status);
  }
};

}  // namespace heaplight::test
