// A copy of the solution in shop/, for the real `heaplight` and the real SDK to work on.
// A build takes many seconds, so each test asks all that it can of the project that it has built.
#pragma once

#include <gmock/gmock.h>

#include <cstdint>
#include <string>

#include "tests/daemon/rpc_client.h"

namespace heaplight::test {

class DotnetShop : public RpcClient {
 protected:
  void SetUp() override;

  /// Its output and its errors. The script runs in the solution's folder, and must end with `status`.
  [[nodiscard]] std::string check_run(const std::string& script, int status = 0) const;
  /// Runs `heaplight ARGUMENTS`, of `test` or `run`, and returns how many of Shop.Price it allocated.
  std::int64_t prices_of(const std::string& arguments, int status = 0);
  /// A view of the run of the last `prices_of`.
  [[nodiscard]] Json report(const std::string& view) const;
  [[nodiscard]] std::vector<std::string> listed(const std::string& arguments) const;

  /// The space shows up any path that is not quoted.
  [[nodiscard]] std::filesystem::path shop() const { return folder / "my shop"; }
  void write(const std::string& name, std::string_view text) const { folder.write("my shop/" + name, text); }

  std::string printed;  ///< By the last `prices_of`.
};

}  // namespace heaplight::test
