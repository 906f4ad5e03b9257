#include "runners/go/analysis/escapes.h"

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <sstream>

#include "runners/go/analysis/escape_report.h"
#include "runners/storage/text_file.h"
#include "runners/words.h"
#include "tests/runners/go/analysis/go_tool.h"
#include "tests/support/scratch.h"
#include "tests/support/tools.h"

namespace heaplight::runners::go {
namespace {

namespace fs = std::filesystem;
using ::testing::ElementsAre;
using ::testing::IsEmpty;

const fs::path fixture = fs::path(HEAPLIGHT_SOURCE_DIR) / "tests/runners/go/analysis/escapes";

class GoEscapes : public ::testing::Test {
 protected:
  void SetUp() override { REQUIRE_TOOL("go"); }

  /// As "file:line: text", sorted.
  std::set<std::string> remarks_on(const LinesByFile& lines) {
    host.remarks.clear();
    emit_escapes(setup, lines, host);
    std::set<std::string> remarks;
    for (const records::LineRemark& remark : host.remarks) {
      remarks.insert(fmt::format("{}:{}: {}", remark.file(), remark.line(), remark.text()));
    }
    EXPECT_EQ(remarks.size(), host.remarks.size());
    return remarks;
  }

  void check_comments() {
    LinesByFile lines;
    std::set<std::string> comments;
    for (const char* name : {"shop.go", "shop_test.go", "outside_test.go", "stock/stock.go"}) {
      std::istringstream source(*read_text(fixture / name));
      int number = 1;
      for (std::string line; std::getline(source, line); ++number) {
        lines[fixture / name].insert(number);
        if (!contains(line, " // ")) continue;
        comments.insert(fmt::format("{}:{}: {}", (fixture / name).string(), number, line.substr(line.find("// ") + 3)));
      }
    }
    EXPECT_THAT(remarks_on(lines), ::testing::ContainerEq(comments));
    EXPECT_EQ(host.shown, "");
  }

  const LinesByFile inlined_call{{fixture / "shop.go", {17}}};
  BuildSetup setup{.toolchain = {.go = "go"},
                   .package = {.import_path = "example.com/shop", .folder = fixture, .module_folder = fixture},
                   .folder = fixture};
  RemarkHost host;
};

TEST_F(GoEscapes, AreExplainedWhereverGoRuns) {
  check_comments();
  setup.folder = fixture / "stock";
  check_comments();
}

TEST_F(GoEscapes, HaveTheirStepsAndOnlyOnTheLinesAskedFor) {
  remarks_on({{fixture / "shop.go", {21}}});
  ASSERT_EQ(host.remarks.size(), 1);
  EXPECT_THAT(host.remarks[0].details(),
              ElementsAre("&sent (address-of) at shop.go:22", "queue <- &sent (send) at shop.go:22"));
}

TEST_F(GoEscapes, FollowTheUsersCompilerFlags) {
  for (const char* flag : {"-gcflags=-l", "-gcflags=./...=-l", "-gcflags=example.com/...=-l"}) {
    setup.flags = {flag};
    EXPECT_THAT(remarks_on(inlined_call), IsEmpty()) << flag;
  }
  setup.flags = {"-gcflags", "example.com/other=-l"};
  EXPECT_EQ(remarks_on(inlined_call).size(), 1);
  setup.environment["GOFLAGS"] = "'-gcflags=-N -l'";
  EXPECT_THAT(remarks_on(inlined_call), IsEmpty());
}

TEST_F(GoEscapes, NeverFailARun) {
  setup.flags = {"-no-such-flag"};
  EXPECT_THAT(remarks_on(inlined_call), IsEmpty());
  setup.flags.clear();
  host.stop = StopLevel::terminate;
  EXPECT_THAT(remarks_on(inlined_call), IsEmpty());
  host.stop = StopLevel::none;
  setup.toolchain.go = "/no/such/go";
  EXPECT_THAT(remarks_on(inlined_call), IsEmpty());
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
