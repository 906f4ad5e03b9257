#include "tests/runners/go/building/go_shop.h"

#include <fmt/format.h>

#include <cstdlib>

#include "tests/support/tools.h"

namespace heaplight::test {
namespace {

namespace fs = std::filesystem;

/// With the user's own build cache, since a new one costs half a minute.
std::string go_exports() {
  const char* cache_home = std::getenv("XDG_CACHE_HOME");
  return fmt::format(
      "export GOCACHE=\"$(XDG_CACHE_HOME='{}' go env GOCACHE)\" GOPROXY=off GOFLAGS= GOTOOLCHAIN=local; ",
      cache_home != nullptr ? cache_home : "");
}

}  // namespace

GoShop::GoShop() : Shop(folder, "my shop", go_exports()) {}

void GoShop::SetUp() {
  REQUIRE_TOOL("go");
  fs::copy(fs::path(HEAPLIGHT_SOURCE_DIR) / "tests/runners/go/building/shop", shop(), fs::copy_options::recursive);
}

}  // namespace heaplight::test
