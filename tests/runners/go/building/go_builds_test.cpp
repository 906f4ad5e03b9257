// The ways in which Go code is laid out and built, and the ways in which that fails.
#include <fmt/format.h>

#include "runners/go/go_runner.h"
#include "runners/go/recording/instrumentation.h"
#include "tests/runners/go/building/go_shop.h"
#include "tests/runners/listening_host.h"

namespace heaplight::test {
namespace {

namespace fs = std::filesystem;
using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

using GoBuilds = GoShop;

constexpr std::string_view small_test = "package prices\nimport \"testing\"\nfunc TestOne(t *testing.T) { Keep(1) }\n";

TEST_F(GoBuilds, NeedsTheTagsOfATaggedFile) {
  EXPECT_THAT(check_run("heaplight test orders/tagged_test.go", 2), HasSubstr("it has `//go:build slow`"));
  EXPECT_EQ(kept_by("test orders/tagged_test.go --build-flag=-tags=slow"), 10);
}

TEST_F(GoBuilds, KeepsTheUsersLinkerFlagsAndOverlay) {
  write("other.txt",
        "package orders\nimport (\"testing\"; \"example.com/shop/prices\")\n"
        "func TestTagged(t *testing.T) { prices.Keep(len(prices.Edition)) }");
  write("orders/overlay.json", R"({"Replace": {"tagged_test.go": "../other.txt"}})");
  EXPECT_EQ(kept_by("test orders/tagged_test.go --build-flag=-overlay=overlay.json "
                    "--env GOFLAGS=-ldflags=-X=example.com/shop/prices.Edition=abc"),
            3);
}

TEST_F(GoBuilds, WorksInAWorkspaceWithVendoringAndWithoutAModule) {
  write("go.work", "go 1.21\nuse (\n.\n./branch\n)\n");
  write("branch/go.mod", "module branch\ngo 1.21\nrequire example.com/shop v0.0.0\nreplace example.com/shop => ../\n");
  write("branch/a_test.go",
        "package branch\nimport (\"testing\"; \"example.com/shop/prices\")\n"
        "func TestOne(t *testing.T) { prices.Keep(2) }");
  EXPECT_EQ(kept_by("test branch/a_test.go"), 2);

  check_run("rm go.work && cd branch && go mod vendor && rm ../go.mod");
  EXPECT_EQ(kept_by("test branch/a_test.go"), 2);

  write("prices/a_test.go", small_test);
  write("prices/a_windows.go", "package prices\nfunc Keep() {}");
  EXPECT_EQ(kept_by("test prices/a_test.go"), 1);
}

TEST_F(GoBuilds, SharesOneExecutableUntilTheCodeChanges) {
  write("prices/a_test.go", small_test);
  const std::string test = "heaplight test prices/a_test.go >/dev/null";
  const std::string versions = "ls ../.cache/heaplight/go/*/versions";
  const std::string first = run(fmt::format("{{ {0} & {0} && wait $! && {1}; }}", test, versions)).output;
  EXPECT_THAT(first, testing::MatchesRegex("[0-9]+\n"));
  EXPECT_EQ(run(test + " && " + versions).output, first);

  write("prices/a_test.go", "package prices\nimport \"testing\"\nfunc TestOne(t *testing.T) { Keep(2) }\n");
  EXPECT_EQ(kept_by("test prices/a_test.go"), 2);
  EXPECT_THAT(run(versions).output, AllOf(testing::MatchesRegex("[0-9]+\n"), testing::Ne(first)));
}

TEST_F(GoBuilds, PointsAtACompileErrorInTheUsersOwnFile) {
  write("prices/a_test.go", "package prices\nimport \"testing\"\nfunc TestOne(t *testing.T) { missing() }\n");
  EXPECT_THAT(check_run("heaplight test prices/a_test.go", 2),
              HasSubstr(fmt::format("does not build: {}/prices/a_test.go:3:30: undefined: missing", shop().string())));
  write("go.mod", "module example.com/shop\nnonsense\n");
  EXPECT_THAT(check_run("heaplight test prices/a_test.go", 2), HasSubstr(shop().string() + "/go.mod:2"));
}

TEST_F(GoBuilds, SaysThatAProgramCannotHaveCoverage) {
  write("covered/main.go", "package main\nfunc main() {}\n");
  EXPECT_THAT(check_run("heaplight run -- go run -cover ./covered", 2), HasSubstr("Leave out -cover"));
}

TEST_F(GoBuilds, QuotesTheLinkerAndNotTheEscapeReport) {
  write("prices/a_test.go", small_test);
  // Only Heaplight's build gives the linker -w.
  write("tool", "#!/bin/sh\ncase \"$*\" in *'/link '*' -w '*) echo 'link: no room'; exit 1 ;; esac\nexec \"$@\"\n");
  EXPECT_THAT(check_run("chmod +x tool && heaplight test prices/a_test.go --build-flag=\"-toolexec='$PWD/tool'\"", 2),
              AllOf(HasSubstr("not with Heaplight's agent: link: no room"), Not(HasSubstr("escapes to heap"))));

  write("prices/gone.go", "package prices\nfunc gone()\nfunc init() { gone() }\n");
  write("prices/gone.s", "");
  EXPECT_THAT(check_run("heaplight test prices/a_test.go", 2),
              AllOf(testing::ContainsRegex("does not build: .*gone not defined"), Not(HasSubstr("escapes to heap"))));
}

TEST_F(GoBuilds, NeverEditsGoMod) {
  write("prices/a_test.go", small_test);
  write("go.mod", "module example.com/shop\n");
  EXPECT_EQ(kept_by("test prices/a_test.go --env GOFLAGS=-mod=mod"), 1);
  EXPECT_EQ(run("cat go.mod").output, "module example.com/shop\n");
}

TEST_F(GoBuilds, SaysWhichGoItNeeds) {
  const std::string oldest = fmt::format("Go 1.{} or later", runners::go::oldest_minor_version);
  const std::string test = "heaplight test orders/example_test.go --env PATH=\"$PWD/bin\"";
  EXPECT_THAT(check_run(test, 2), AllOf(HasSubstr("no `go` on PATH"), HasSubstr(oldest)));
  write("bin/go", "#!/bin/sh\nprintf '{\\n\\t\"GOVERSION\": \"go1.17.3\"\\n}\\n'\n");
  EXPECT_THAT(check_run("chmod +x bin/go && " + test, 2), AllOf(HasSubstr("is go1.17.3"), HasSubstr(oldest)));
}

TEST_F(GoBuilds, KnowsTheFilesThatATestIsBuiltFrom) {
  write("prices/list.go", "package prices\nimport _ \"embed\"\n//go:embed list.txt\nvar list string\n");
  write("prices/list.txt", "");
  write("prices/a_test.go", small_test);
  ListeningHost host;
  std::vector<std::string> inputs;
  for (const fs::path& file : runners::go::runner().inputs_of({.file = shop() / "orders/orders_test.go"}, host)) {
    inputs.push_back(file.lexically_relative(fs::canonical(shop())));
  }
  EXPECT_THAT(inputs, testing::UnorderedElementsAre("go.mod", "orders/example_test.go", "orders/orders.go",
                                                    "orders/orders_test.go", "orders/suite_test.go", "prices/list.go",
                                                    "prices/list.txt", "prices/prices.go"));
}

}  // namespace
}  // namespace heaplight::test
