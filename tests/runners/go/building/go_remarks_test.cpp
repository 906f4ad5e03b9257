// Types and the reasons for escapes, from the build to the report.
#include "tests/runners/go/building/go_shop.h"

namespace heaplight::test {
namespace {

using testing::HasSubstr;
using testing::Not;

TEST_F(GoShop, ShowsTypesAndWhyValuesEscape) {
  write("carts/items/items.go",
        "package items\ntype Item struct{ A, B *int }\n//go:noinline\nfunc New() *Item { return &Item{} }\n");
  write("carts/carts_test.go",
        "package carts\nimport (\"testing\"; \"example.com/shop/carts/items\")\nvar kept *items.Item\n"
        "func TestAdd(t *testing.T) { kept = new(items.Item); kept = items.New() }\n");
  // The second time, Go compiles nothing.
  for (int round = 0; round < 2; ++round) {
    EXPECT_THAT(check_run("heaplight test carts/carts_test.go --name TestAdd -o ../a.run"), Not(HasSubstr("escape")));
    const std::string source = check_run("heaplight report ../a.run --view source");
    EXPECT_THAT(source, HasSubstr("↳ new(items.Item) escapes to the heap: it is assigned to the global kept\n"));
    EXPECT_THAT(source, HasSubstr("↳ &Item{} escapes to the heap: it is returned\n"));
  }
  EXPECT_THAT(check_run("heaplight report ../a.run --view types"), HasSubstr("items.Item"));
  EXPECT_THAT(check_run("heaplight report ../a.run --view disasm"), HasSubstr("<runtime.newobject>"));
}

}  // namespace
}  // namespace heaplight::test
