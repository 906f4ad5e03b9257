// A copy of the solution in shop/, for the real `heaplight` and the real SDK to work on.
// A build takes many seconds, so each test asks all that it can of the project that it has built.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "tests/daemon/rpc_client.h"
#include "tests/runners/shop.h"

namespace heaplight::test {

class DotnetShop : public RpcClient, public Shop {
 protected:
  DotnetShop() : Shop(folder, "my shop") {}
  void SetUp() override;

  /// How many of Shop.Price it allocated.
  std::int64_t prices_of(const std::string& arguments, int status = 0) {
    return profile_for({"types", "Shop.Price", "alloc_objects"}, arguments, status);
  }
  [[nodiscard]] std::vector<std::string> listed(const std::string& arguments) const;
};

}  // namespace heaplight::test
