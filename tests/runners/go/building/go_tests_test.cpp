// Choosing a Go test, running it and telling how it ended.
#include <fmt/format.h>

#include <nlohmann/json.hpp>
#include <regex>

#include "runners/text/words.h"
#include "tests/runners/go/building/go_shop.h"

namespace heaplight::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

using GoTests = GoShop;

const std::string named = "test orders/orders_test.go --name ";

TEST_F(GoTests, RunsExactlyTheTestThatIsChosenAndLeavesTheTreeAlone) {
  const std::string listing = "find . -printf '%p %s %T@\\n' | sort";
  const std::string before = check_run(listing);
  EXPECT_EQ(kept_by(named + "TestTable"), 3 + 50 + 51 + 52);
  EXPECT_EQ(kept_by(named + "'TestTable/a+b (small)'"), 3);
  EXPECT_EQ(kept_by("test orders/orders_test.go:27"), 51);
  EXPECT_THAT(printed, HasSubstr("TestTable/aab_small#01"));
  EXPECT_EQ(kept_by("test orders/orders_test.go:28"), 52);
  EXPECT_EQ(kept_by(named + "FuzzKeep/seed#1"), 12);
  EXPECT_EQ(kept_by("test orders/example_test.go"), 9);
  EXPECT_EQ(kept_by("test orders/suite_test.go:25"), 14);
  EXPECT_EQ(kept_by(named + "BenchmarkKeep/two_each"), 200);
  EXPECT_EQ(kept_by(named + "BenchmarkKeep/two_each -- -benchtime=7x"), 14);
  EXPECT_EQ(kept_by(named + "TestFillsACache --warm-up"), 2);
  EXPECT_EQ(kept_by(named + "TestReadsItsSurroundings --env SHOP=corner -- -short"), 7);
  EXPECT_THAT(printed, HasSubstr("shop corner short true"));
  EXPECT_EQ(check_run(listing), before);
}

TEST_F(GoTests, HasAProfileHoweverTheTestEnds) {
  EXPECT_EQ(kept_by(named + "TestFails", 1), 4);
  EXPECT_EQ(kept_by(named + "TestSkips"), 0);
  EXPECT_THAT(printed, HasSubstr("skipped"));
  EXPECT_EQ(kept_by(named + "TestPanics", 1), 5);
  EXPECT_THAT(printed, HasSubstr("ended in \"panic: stop\""));
  EXPECT_EQ(kept_by(named + "TestExits", 1), 6);
  EXPECT_THAT(printed, HasSubstr("status 3 in the middle of the test"));
  EXPECT_EQ(kept_by(named + "TestHangs --timeout 3s", 1), 8);
  EXPECT_THAT(printed, HasSubstr("timeout"));
}

TEST_F(GoTests, SaysWhyANameRunsNothing) {
  const auto error_for = [&](const std::string& name) { return check_run("heaplight " + named + name, 2); };
  EXPECT_THAT(error_for("TestTabel"), AllOf(HasSubstr("no test named TestTabel"), HasSubstr("mean TestTable")));
  EXPECT_THAT(error_for("TestTable/aab"), AllOf(HasSubstr("no subtest named aab"), HasSubstr("TestTable/aab_small")));
  EXPECT_THAT(error_for("BenchmarkKeep/three"), HasSubstr("no subtest named three"));
  EXPECT_THAT(error_for("FuzzKeep/seed#2"), HasSubstr("no subtest named seed#2"));
  EXPECT_THAT(error_for("ExampleBuffers"), HasSubstr("no Output comment"));
}

TEST_F(GoTests, SelfValuesEqualThoseOfGoToolPprof) {
  kept_by(named + "TestMixed");
  check_run(
      "go test ./orders -run '^TestMixed$' -vet=off -memprofilerate=1 -memprofile=../mem.pprof -o ../orders.test");
  for (const std::string metric : {"alloc_objects", "alloc_space", "inuse_objects", "inuse_space"}) {
    std::map<std::string, std::int64_t> theirs;
    const std::regex row(R"( *([1-9]\d*)B? .*% +(example.com/shop/orders\.(TestMixed|Buffers)))");
    const std::string table =
        check_run(fmt::format("go tool pprof -top -nodefraction=0 -unit={} -sample_index={} ../mem.pprof",
                              metric.ends_with("space") ? "B" : "count", metric));
    for (const std::string& line : runners::split(table, "\n")) {
      if (std::smatch cells; std::regex_match(line, cells, row)) theirs[cells[2]] = std::stoll(cells[1]);
    }
    std::map<std::string, std::int64_t> ours;
    const auto methods =
        nlohmann::json::parse(run("heaplight report ../last.run --view methods --json --metric " + metric).output);
    for (const nlohmann::json& method : methods.at("rows")) {
      const std::string name = method.at("name");
      const std::size_t at = name.find("orders.");
      if (at != std::string::npos && method.at("self") != 0)
        ours["example.com/shop/" + name.substr(at)] = method.at("self");
    }
    EXPECT_EQ(theirs.size(), 2) << table;
    EXPECT_EQ(ours, theirs) << metric;
  }
}

TEST_F(GoTests, ChecksEachTopLevelTestOnceAndNoBenchmark) {
  write("prices/prices_test.go", R"(package prices
import "testing"
func TestKeeps(t *testing.T) { t.Run("inner", func(*testing.T) { Keep(30) }) }
func BenchmarkNever(b *testing.B) { panic("ran") })");
  write("prices/other_test.go",
        "//go:build other\n\npackage prices\nimport \"testing\"\nfunc TestOther(t *testing.T) {}");
  write("prices/testdata/broken_test.go", "package x\nfunc TestBroken(t *testing.T) {}");
  EXPECT_THAT(check_run("heaplight list prices/prices_test.go"),
              AllOf(HasSubstr("TestKeeps/inner"), HasSubstr("BenchmarkNever")));

  const auto ranking = nlohmann::json::parse(run("heaplight test --all prices --json").output);
  ASSERT_EQ(ranking.at("rows").size(), 1) << ranking;
  EXPECT_EQ(ranking.at("rows").at(0).at("name"), "TestKeeps");

  write("heaplight.toml", "[[budget]]\nname = \"TestKeep*\"\nobjects = 29\n");
  EXPECT_THAT(check_run("heaplight check prices", 1), AllOf(HasSubstr("prices.go:17"), Not(HasSubstr("/inner"))));
}

}  // namespace
}  // namespace heaplight::test
