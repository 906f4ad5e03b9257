#include "runners/go/building/build_flags.h"

#include <gmock/gmock.h>

#include "tests/support/user_error.h"

namespace heaplight::runners::go {
namespace {

using testing::ElementsAre;

TEST(GoFlags, JoinsTheTagsOfEverySource) {
  const Launch launch{.build_flags = {"--tags", "a b", "-race"},
                      .editor_settings = {{"go.buildTags", {"build"}},
                                          {"go.testTags", {"test,a"}},
                                          {"go.buildFlags", {"-gcflags all=-N -l"}},
                                          {"gopls.build.buildFlags", {"-tags=gopls"}}}};
  EXPECT_THAT(build_flags(launch, Scope::test, {}, ""),
              ElementsAre("-gcflags=all=-N -l", "-race", "-tags=a,b,gopls,test"));
  EXPECT_EQ(value_in(build_flags(launch, Scope::program, {"-tags=run"}, ""), "-tags"), "a,b,build,gopls,run");
}

TEST(GoFlags, RepeatsOnlyTheGoflagsThatWouldBeLostOrDoHarm) {
  EXPECT_THAT(build_flags({}, Scope::test, {}, "-count=1 '-ldflags=-X a.b=c' -mod=mod -trimpath"),
              ElementsAre("-ldflags=-X a.b=c", "-mod=readonly", "-trimpath=false"));
}

TEST(GoFlags, RefusesAWordThatGoWouldTakeForAPackage) {
  EXPECT_THAT(test::error_of([] { build_flags({.build_flags = {"slow"}}, Scope::test, {}, ""); }),
              testing::HasSubstr("\"slow\" is among the build flags"));
}

}  // namespace
}  // namespace heaplight::runners::go
