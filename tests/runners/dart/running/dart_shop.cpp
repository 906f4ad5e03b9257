#include "tests/runners/dart/running/dart_shop.h"

#include <fmt/format.h>

#include <cstdlib>
#include <nlohmann/json.hpp>

#include "protocol/percent_coding.h"
#include "runners/storage/text_file.h"
#include "tests/support/tools.h"

namespace heaplight::test {

namespace fs = std::filesystem;

void copy_shop(const fs::path& folder) {
  const fs::path here = fs::path(HEAPLIGHT_SOURCE_DIR) / "tests/runners/dart/running";
  fs::copy(here / "shop", folder, fs::copy_options::recursive);

  const char* real = std::getenv("HEAPLIGHT_DART_PACKAGES");
  const fs::path list = real != nullptr ? fs::absolute(real) : here / "stand_in/package_config.json";
  auto config = nlohmann::json::parse(runners::read_text(list).value_or(""));
  const std::string base = fmt::format("file://{}/", percent_encoded(list.parent_path().native()));
  nlohmann::json packages = {{{"name", "shop"}, {"rootUri", "../"}, {"packageUri", "lib/"}}};
  for (nlohmann::json& package : config.at("packages")) {
    if (const std::string root = package.at("rootUri"); !root.starts_with("file:")) package["rootUri"] = base + root;
    if (package.at("name") != "shop") packages.push_back(package);
  }
  config["packages"] = packages;
  runners::write_text(folder / ".dart_tool/package_config.json", config.dump());
}

void DartShop::SetUp() {
  REQUIRE_TOOL("dart");
  copy_shop(shop());
}

std::string DartShop::check_run(const std::string& script, int status) const {
  const Finished finished = run_script(folder_, fmt::format("cd '{}' && {}", shop_name, script));
  EXPECT_EQ(finished.status, status) << script << '\n' << finished.output << finished.errors;
  return finished.output + finished.errors;
}

std::int64_t DartShop::orders_of(const std::string& arguments, int status) {
  const fs::path file = folder_ / "last.run";
  fs::remove(file);
  const std::size_t space = arguments.find(' ');
  printed_ = check_run(
      fmt::format("heaplight {} -o '{}'{}", arguments.substr(0, space), file.string(), arguments.substr(space)),
      status);
  const Finished report = run_script(folder_, "heaplight report last.run --view types --json");
  if (report.status != 0) return -1;
  const auto types = nlohmann::json::parse(report.output);
  for (const nlohmann::json& row : types.at("rows")) {
    if (row.at("name").get<std::string>().ends_with("Order")) return row.at("alloc_objects");
  }
  return 0;
}

}  // namespace heaplight::test
