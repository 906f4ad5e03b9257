// Real test frameworks from NuGet: xunit 2 and NUnit under VSTest, xunit 3 and MSTest under Microsoft.Testing.Platform.
#include "tests/runners/dotnet/running/dotnet_shop.h"

namespace heaplight::test {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsSupersetOf;
using testing::Not;

using DotnetFrameworks = DotnetShop;

TEST_F(DotnetFrameworks, Xunit2) {
  const std::string test = "test Xunit2/CartTests.cs --name ";
  // The count is in .runsettings. The library has no PDB, and maps its paths, unless Heaplight builds it.
  EXPECT_EQ(prices_of(test + "Shop.CartTests.Adds"), 21);
  EXPECT_THAT(report("lines").dump(), HasSubstr((shop() / "Prices/Stock.cs").string()));
  EXPECT_THAT(printed, AllOf(HasSubstr("Building Xunit2"), HasSubstr("Release"), HasSubstr("net10.0")));

  EXPECT_EQ(prices_of(test + R"j('Shop.CartTests.Counts(count: 2, label: "a|b (c)")')j"), 2);
  EXPECT_THAT(printed, Not(HasSubstr("Building")));
  EXPECT_EQ(prices_of(test + "Shop.CartTests+Inner.Awaits"), 9);
  EXPECT_EQ(prices_of(test + "Shop.Basics.Opens"), 7);
  // Meanwhile the test host polls for the end of its parent, and the runtime's finalizers run.
  EXPECT_EQ(prices_of(test + "Shop.CartTests.Sleeps"), 0);
  EXPECT_THAT(printed, HasSubstr("0 B  0 objects"));
  EXPECT_EQ(prices_of(test + "Shop.CartTests.Fails", 1), 4);
  EXPECT_THAT(printed, HasSubstr("out of stock"));
  EXPECT_EQ(prices_of(test + "Shop.CartTests.Crashes", 1), 6);
  EXPECT_THAT(printed, HasSubstr("was ended by SIGABRT"));
  EXPECT_THAT(check_run("heaplight " + test + "Shop.CartTests.AddMore", 2),
              HasSubstr("Did you mean Shop.CartTests.AddsMore?"));

  write("Xunit2/obj/Stale.cs", "class Stale { [Xunit.Fact] public void Runs() {} }");
  EXPECT_THAT(listed("Xunit2"), AllOf(IsSupersetOf({"Shop.CartTests.Counts"}), Not(IsSupersetOf({"Stale.Runs"}))));
  EXPECT_THAT(listed("--framework Xunit2"),
              IsSupersetOf({"Shop.CartTests.Opens", R"j(Shop.CartTests.Counts(count: 30, label: "d.e=f"))j"}));
}

TEST_F(DotnetFrameworks, Xunit3) {
  const std::string test = "test Xunit3/TillTests.cs --name ";
  EXPECT_EQ(prices_of(test + "Shop.TillTests.Rings"), 43);
  EXPECT_EQ(prices_of(test + "Shop.TillTests.Hangs --timeout 1", 1), 5);
  EXPECT_THAT(printed, HasSubstr("timeout"));
  EXPECT_EQ(prices_of(test + "Shop.TillTests.Exits", 1), 6);
  EXPECT_THAT(printed, HasSubstr("exited with status 0 in the middle of the test"));
}

TEST_F(DotnetFrameworks, NUnit) {
  const std::string test = "test NUnit4/ShelfTests.cs --name ";
  EXPECT_EQ(prices_of(test + "Shop.ShelfTests.Counts"), 432);
  EXPECT_EQ(prices_of(test + "'Shop.SizedTests(70).Fills'"), 70);
  EXPECT_EQ(prices_of(test + "Shop.ShelfTests.Skips"), 0);
  EXPECT_THAT(printed, HasSubstr("skipped"));
  EXPECT_THAT(listed("--framework NUnit4"),
              ElementsAre("Shop.ShelfTests.Adds", R"j(Shop.ShelfTests.Counts(2,"a|b (c)"))j",
                          R"j(Shop.ShelfTests.Counts(30,"d.e=f"))j", "Shop.ShelfTests.Counts(Many at once)",
                          "Shop.ShelfTests.Skips", "Shop.SizedTests(6).Fills", "Shop.SizedTests(70).Fills"));

  // The count of Adds is a parameter in .runsettings.
  write("heaplight.toml",
        "[[budget]]\nname = 'Shop.ShelfTests.Adds'\nobjects = 99\n"
        "[[budget]]\nname = 'Shop.ShelfTests.Counts(Many at once)'\nobjects = 500\n");
  EXPECT_THAT(check_run("heaplight check --jobs 2", 1), HasSubstr("2 tests: 1 ok, 1 over budget"));
}

TEST_F(DotnetFrameworks, MSTest) {
  const std::string test = "test MSTest4/OrderTests.cs --name ";
  EXPECT_EQ(prices_of(test + "Shop.OrderTests.Adds --env COUNT=5"), 105);
  EXPECT_EQ(prices_of(test + R"j('Shop.OrderTests.Counts (30,"d.e=f")')j"), 30);
  EXPECT_EQ(prices_of(test + "Shop.OrderTests.Fails --warm-up", 1), 4);
  EXPECT_THAT(printed, AllOf(HasSubstr("out of stock"), HasSubstr("no warm-up")));
}

}  // namespace
}  // namespace heaplight::test
