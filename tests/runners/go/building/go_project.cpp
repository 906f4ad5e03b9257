#include "tests/runners/go/building/go_project.h"

#include <fmt/format.h>

#include <cstdlib>
#include <nlohmann/json.hpp>

#include "tests/support/tools.h"

namespace heaplight::test {

namespace fs = std::filesystem;

void GoProject::SetUp() {
  REQUIRE_TOOL("go");
  fs::copy(fs::path(HEAPLIGHT_SOURCE_DIR) / "tests/runners/go/building/shop", module(), fs::copy_options::recursive);
}

Finished GoProject::run(const std::string& script) const {
  // With the user's own build cache, since a new one costs half a minute.
  const char* cache_home = std::getenv("XDG_CACHE_HOME");
  return run_script(folder_,
                    fmt::format("export GOCACHE=\"$(XDG_CACHE_HOME='{}' go env GOCACHE)\" GOPROXY=off GOFLAGS= "
                                "GOTOOLCHAIN=local; cd 'my shop' && {}",
                                cache_home != nullptr ? cache_home : "", script));
}

std::string GoProject::check_run(const std::string& script, int status) const {
  const Finished finished = run(script);
  EXPECT_EQ(finished.status, status) << script << '\n' << finished.output << finished.errors;
  return finished.output + finished.errors;
}

std::int64_t GoProject::kept_by(const std::string& arguments, int status) {
  const fs::path file = folder_ / "last.run";
  fs::remove(file);
  const std::size_t space = arguments.find(' ');
  printed_ = check_run(
      fmt::format("heaplight {} -o '{}'{}", arguments.substr(0, space), file.string(), arguments.substr(space)),
      status);
  const Finished report = run_script(folder_, "heaplight report last.run --view methods --metric alloc_objects --json");
  if (report.status != 0) return -1;
  const auto methods = nlohmann::json::parse(report.output);
  for (const nlohmann::json& row : methods.at("rows")) {
    if (row.at("name").get<std::string>().ends_with(".Keep")) return row.at("self");
  }
  return 0;
}

}  // namespace heaplight::test
