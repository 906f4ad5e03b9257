#include "tests/runners/dotnet/running/dotnet_shop.h"

#include <fmt/format.h>

#include "tests/support/tools.h"

namespace heaplight::test {

namespace fs = std::filesystem;

void DotnetShop::SetUp() {
  REQUIRE_TOOL("dotnet");
  fs::copy(fs::path(HEAPLIGHT_SOURCE_DIR) / "tests/runners/dotnet/running/shop", shop(), fs::copy_options::recursive);
}

std::string DotnetShop::check_run(const std::string& script, int status) const {
  const Finished finished = run_script(folder, "cd 'my shop' && " + script);
  EXPECT_EQ(finished.status, status) << script << '\n' << finished.output << finished.errors;
  return finished.output + finished.errors;
}

std::int64_t DotnetShop::prices_of(const std::string& arguments, int status) {
  const fs::path file = folder / "last.run";
  fs::remove(file);
  const std::size_t space = arguments.find(' ');
  printed = check_run(
      fmt::format("heaplight {} -o '{}'{}", arguments.substr(0, space), file.string(), arguments.substr(space)),
      status);
  const Json types = report("types");
  if (!types.contains("rows")) return -1;
  for (const Json& row : types.at("rows")) {
    if (row.at("name") == "Shop.Price") return row.at("alloc_objects");
  }
  return 0;
}

Json DotnetShop::report(const std::string& view) const {
  return Json::parse(run_script(folder, "heaplight report last.run --json --view " + view).output, nullptr, false);
}

std::vector<std::string> DotnetShop::listed(const std::string& arguments) const {
  const Finished finished = run_script(folder, "cd 'my shop' && heaplight list --json " + arguments);
  EXPECT_EQ(finished.status, 0) << finished.errors;
  std::vector<std::string> names;
  for (const Json& test : Json::parse(finished.output)) names.push_back(test.at("name"));
  return names;
}

}  // namespace heaplight::test
