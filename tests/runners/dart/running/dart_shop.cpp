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

}  // namespace heaplight::test
