#include "daemon/workspace/imports/moved_sources.h"

#include <gtest/gtest.h>

#include "tests/support/scratch.h"

namespace heaplight::test {
namespace {

using Paths = std::vector<std::string>;

/// `expected` has what each recorded path leads to, or "". A recorded path under /usr is not the user's.
void check(const Paths& local, const Paths& recorded, const Paths& expected) {
  const Scratch folder;
  const std::filesystem::path root = folder / "root";
  for (const std::string& file : local) folder.write(root / file, "");
  std::vector<workspace::RecordedFile> files;
  for (const std::string& path : recorded) files.push_back({path, !path.starts_with("/usr/")});
  auto found = workspace::find_moved_sources(files, {root});
  Paths results;
  for (const std::string& path : recorded)
    results.push_back(std::filesystem::path(found[path]).lexically_relative(root));
  EXPECT_EQ(results, expected);
}

TEST(MovedSources, TakesTheLongestMatchingEnd) {
  check({"util.go", "cart/util.go", "shop/cart/util.go"}, {"/ci/shop/cart/util.go"}, {"shop/cart/util.go"});
  check({"main.go"}, {"example.com/shop/main.go"}, {"main.go"});
  check({"src/a.cpp"}, {R"(C:\ci\src\a.cpp)"}, {"src/a.cpp"});
}

TEST(MovedSources, LooksInFoldersBelowTheRoot) {
  check({"checkouts/shop/src/a.cpp", "checkouts/shop/test/a.cpp"}, {"/ci/src/a.cpp"}, {"checkouts/shop/src/a.cpp"});
}

TEST(MovedSources, FindsAFileUnderEachShardsFolder) {
  check({"src/a.cpp"}, {"/ci/1/src/a.cpp", "/ci/2/src/a.cpp"}, {"src/a.cpp", "src/a.cpp"});
}

TEST(MovedSources, FindsNothingWhenTwoFilesFitEquallyWell) {
  check({"one/src/a.cpp", "two/src/a.cpp"}, {"/ci/src/a.cpp"}, {""});
  check({"util.go"}, {"/ci/cart/util.go", "/ci/stock/util.go"}, {"", ""});
}

TEST(MovedSources, DoesNotTakeAnotherFileOfTheSameName) {
  check({"stock/util.go"}, {"/ci/cart/util.go"}, {""});
  check({"cart/util.go"}, {"/ci/cart/util.go", "/lib/x/util.go"}, {"cart/util.go", ""});
  check({"proc.go"}, {"/usr/go/src/runtime/proc.go"}, {""});
  check({"src/a.cpp", "b.cpp"}, {"/ci/src/a.cpp", "/ci/old/b.cpp"}, {"src/a.cpp", ""});
}

TEST(MovedSources, NeverLeavesTheRoot) { check({"a.cpp", "../secret.txt"}, {"x/../../secret.txt"}, {""}); }

}  // namespace
}  // namespace heaplight::test
