// A copy of the module in shop/, for the real `heaplight` and the real Go to work on.
#pragma once

#include <gmock/gmock.h>

#include <cstdint>
#include <string>

#include "tests/daemon/session.h"

namespace heaplight::test {

class GoProject : public testing::Test {
 protected:
  void SetUp() override;

  /// In the module's folder.
  [[nodiscard]] Finished run(const std::string& script) const;
  /// Its output and its errors. The script must end with `status`.
  std::string check_run(const std::string& script, int status = 0) const;
  /// Runs `heaplight ARGUMENTS`, of `test` or `run`, and returns how many objects prices.Keep allocated.
  std::int64_t kept_by(const std::string& arguments, int status = 0);

  /// The space shows up any path that is not quoted.
  [[nodiscard]] std::filesystem::path module() const { return folder_ / "my shop"; }
  void write(const std::string& name, std::string_view text) const { folder_.write("my shop/" + name, text); }

  Scratch folder_;
  std::string printed_;  ///< By the last `kept_by`.
};

}  // namespace heaplight::test
