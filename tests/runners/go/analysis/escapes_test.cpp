#include "runners/go/analysis/escapes.h"

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <cstdlib>
#include <sstream>

#include "protocol/run.pb.h"
#include "runners/go/analysis/escape_report.h"
#include "runners/storage/text_file.h"
#include "runners/text/words.h"
#include "tests/runners/output_of.h"
#include "tests/support/scratch.h"
#include "tests/support/tools.h"

namespace heaplight::runners::go {
namespace {

namespace fs = std::filesystem;
using ::testing::ElementsAre;
using ::testing::IsEmpty;

const fs::path escapes_fixture = fs::path(HEAPLIGHT_SOURCE_DIR) / "tests/runners/go/analysis/escapes";

struct RemarkHost : test::ListeningHost {
  void emit(const records::Record& record) override {
    remarks.insert(remarks.end(), record.line_remarks().remarks().begin(), record.line_remarks().remarks().end());
  }

  std::vector<records::LineRemark> remarks;
};

class GoEscapes : public ::testing::Test {
 protected:
  void SetUp() override {
    REQUIRE_TOOL("go");
    // Go's own cache stays where it is, since it is slow to fill.
    setenv("GOCACHE", split(test::output_of({{"go", "env", "GOCACHE"}}), "\n").at(0).c_str(), 1);
    setenv("XDG_CACHE_HOME", scratch.path().c_str(), 1);
  }

  /// Compiles as the runner's build does, but for the link.
  void build() {
    Command command{{"go", "list", "-export", "-test", "-f={{/**/}}"}, setup.folder};
    command.arguments.insert(command.arguments.end(), setup.flags.begin(), setup.flags.end());
    command.arguments.insert(command.arguments.end(), {escapes_flag(setup), setup.package.import_path});
    EXPECT_EQ(keep_escapes(test::output_of(command), executable), "");
  }

  /// As "file:line: text".
  std::set<std::string> remarks_on(const LinesByFile& lines) {
    host.remarks.clear();
    emit_escapes(setup, executable, lines, host);
    std::set<std::string> remarks;
    for (const records::LineRemark& remark : host.remarks) {
      remarks.insert(fmt::format("{}:{}: {}", remark.file(), remark.line(), remark.text()));
    }
    EXPECT_EQ(remarks.size(), host.remarks.size());
    return remarks;
  }

  void check_comments() {
    build();
    LinesByFile lines;
    std::set<std::string> comments;
    for (const char* name : {"shop.go", "shop_test.go", "outside_test.go", "stock/stock.go"}) {
      std::istringstream source(*read_text(escapes_fixture / name));
      int number = 1;
      for (std::string line; std::getline(source, line); ++number) {
        lines[escapes_fixture / name].insert(number);
        if (!contains(line, " // ")) continue;
        comments.insert(
            fmt::format("{}:{}: {}", (escapes_fixture / name).string(), number, line.substr(line.find("// ") + 3)));
      }
    }
    EXPECT_THAT(remarks_on(lines), ::testing::ContainerEq(comments));
    EXPECT_EQ(host.built, "");
  }

  const LinesByFile inlined_call{{escapes_fixture / "shop.go", {17}}};
  const LinesByFile other_package{{escapes_fixture / "stock/stock.go", {7}}};
  BuildSetup setup{
      .toolchain = {.go = "go"},
      .package = {.import_path = "example.com/shop", .folder = escapes_fixture, .module_folder = escapes_fixture},
      .folder = escapes_fixture};
  RemarkHost host;
  test::Scratch scratch;
  fs::path executable = scratch.write("shop.test", "one build");
};

TEST_F(GoEscapes, AreExplainedWhereverGoRuns) {
  check_comments();
  setup.folder = escapes_fixture / "stock";
  check_comments();
}

TEST_F(GoEscapes, HaveTheirStepsAndOnlyOnTheLinesAskedFor) {
  build();
  remarks_on({{escapes_fixture / "shop.go", {21}}});
  ASSERT_EQ(host.remarks.size(), 1);
  EXPECT_THAT(host.remarks[0].details(),
              ElementsAre("&sent (address-of) on line 22", "queue <- &sent (send) on line 22"));
}

TEST_F(GoEscapes, FollowTheUsersCompilerFlags) {
  setup.flags = {"-gcflags=-l"};
  build();
  EXPECT_THAT(remarks_on(inlined_call), IsEmpty());
  for (const std::string pattern : {"all", ".", "./...", "../escapes/", "example.com/...", "example.com/shop/..."}) {
    setup.flags = {"-gcflags=-B", "-gcflags=" + pattern + "=-N -l", "-gcflags=example.com/shop/stock=-d=nil"};
    EXPECT_THAT(escapes_flag(setup), ::testing::StartsWith("-gcflags=./.=-N -l -m=2")) << pattern;
  }
}

TEST_F(GoEscapes, AllowAnEqualsSignInAFolder) {
  setup.package.folder = escapes_fixture / "a=b";
  EXPECT_THAT(escapes_flag(setup), ::testing::StartsWith("-gcflags=./a...b= -m=2"));
}

TEST_F(GoEscapes, OfOtherPackagesAreAskedForOnceForAnExecutable) {
  EXPECT_EQ(remarks_on(other_package).size(), 1);
  // No tool starts for a run that has been stopped.
  host.level = StopLevel::terminate;
  EXPECT_EQ(remarks_on(other_package).size(), 1);
  scratch.write("shop.test", "another build");
  EXPECT_THAT(remarks_on(other_package), IsEmpty());
}

TEST_F(GoEscapes, NeverFailARun) {
  setup.flags = {"-no-such-flag"};
  EXPECT_THAT(remarks_on(other_package), IsEmpty());
  setup.toolchain.go = "/no/such/go";
  EXPECT_THAT(remarks_on(other_package), IsEmpty());
}

TEST(GoEscapeReport, LeavesWarningsForTheUser) {
  EXPECT_EQ(without_report("# a\n./a.go:3:6: can inline F\n<autogenerated>:1: leaking param: x\n"
                           "# b\n./b.go:5:2: warning: unused\n./b.go:9:2: moved to heap: x\nld: slow\n"),
            "# b\n./b.go:5:2: warning: unused\nld: slow\n");
}

TEST(GoEscapeReport, ReadsAnyPrefixOfItsInput) {
  constexpr std::string_view output =
      "# example.com/a\n"
      "a b/c.go:7:2: x escapes to heap in F:\n"
      "a b/c.go:7:2:   flow: {heap} ← &x:\n"
      "a b/c.go:7:2:     from f(\"(\", &x) (call parameter) at a b/c.go:8:4\n"
      "a b/c.go:7:2: moved to heap: x\n";
  for (std::size_t size = 0; size < output.size(); ++size) EXPECT_LE(read_escapes(output.substr(0, size)).size(), 1);
  const std::vector<Escape> escapes = read_escapes(output);
  ASSERT_EQ(escapes.size(), 1);
  EXPECT_EQ(escapes[0].file, "a b/c.go");
  EXPECT_EQ(escapes[0].text, "x escapes to the heap: it is passed to f");
}

}  // namespace
}  // namespace heaplight::runners::go
