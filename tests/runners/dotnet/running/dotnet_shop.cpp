#include "tests/runners/dotnet/running/dotnet_shop.h"

#include "tests/support/tools.h"

namespace heaplight::test {

namespace fs = std::filesystem;

void DotnetShop::SetUp() {
  REQUIRE_TOOL("dotnet");
  fs::copy(fs::path(HEAPLIGHT_SOURCE_DIR) / "tests/runners/dotnet/running/shop", shop(), fs::copy_options::recursive);
}

std::vector<std::string> DotnetShop::listed(const std::string& arguments) const {
  const Finished finished = run("heaplight list --json " + arguments);
  EXPECT_EQ(finished.status, 0) << finished.errors;
  std::vector<std::string> names;
  for (const Json& test : Json::parse(finished.output)) names.push_back(test.at("name"));
  return names;
}

}  // namespace heaplight::test
