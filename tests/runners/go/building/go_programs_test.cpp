// `heaplight run -- go run`, and `main` as the gutter runs it.
#include "tests/runners/go/building/go_shop.h"

namespace heaplight::test {
namespace {

using testing::HasSubstr;

using GoPrograms = GoShop;

TEST_F(GoPrograms, RunsAPackageFilesOrMainWithArgumentsAndExitStatus) {
  EXPECT_EQ(
      kept_by("run --sample 1 -- go run -ldflags '-X example.com/shop/prices.Edition=gold' ./cmd/till -x b.go", 2), 20);
  EXPECT_THAT(printed, HasSubstr("gold [-x b.go]"));
  EXPECT_EQ(kept_by("run --sample 1 -- go -C cmd run till/main.go one", 1), 20);
  EXPECT_EQ(kept_by("test cmd/till/main.go --sample 1"), 20);
  EXPECT_THAT(check_run("heaplight run -- go run ./cmd/till"), HasSubstr("Allocated     about"));
}

TEST_F(GoPrograms, RunsAGeneratorThatLiesBesideAPackage) {
  write("orders/generate.go",
        "//go:build ignore\n\npackage main\nimport \"example.com/shop/prices\"\nfunc main() { prices.Keep(21) }");
  EXPECT_EQ(kept_by("test orders/generate.go --sample 1"), 21);
}

TEST_F(GoPrograms, PointsFromOtherCommandsToWhatWorks) {
  const auto error_for = [&](const std::string& command) { return check_run("heaplight run -- " + command, 2); };
  EXPECT_THAT(error_for("go test ./..."), HasSubstr("heaplight test"));
  EXPECT_THAT(error_for("go build"), HasSubstr("go run ."));
  EXPECT_THAT(error_for("gofmt -l ."), HasSubstr("built already"));
  EXPECT_THAT(error_for("go run ./prices"), HasSubstr("is no program"));
  EXPECT_THAT(error_for("go run ./nowhere"), HasSubstr("Go cannot build ./nowhere"));
  EXPECT_THAT(error_for("go run ./prices/no..."), HasSubstr("./prices/no... matches no package"));
  EXPECT_THAT(error_for("go run missing.go"), HasSubstr("missing.go"));
}

}  // namespace
}  // namespace heaplight::test
