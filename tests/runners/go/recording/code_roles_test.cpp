// Which stacks are a test's own, where a real run would show it only by chance or with modules from the network.
#include "runners/go/recording/code_roles.h"

#include <gtest/gtest.h>

#include <string>
#include <vector>

namespace heaplight::runners::go {
namespace {

constexpr const char* difflib = "github.com/pmezard/go-difflib/difflib.WriteUnifiedDiff";
constexpr const char* spew = "github.com/davecgh/go-spew/spew.Sdump";
constexpr const char* equal = "github.com/stretchr/testify/assert.Equal";

/// `callees` are innermost first, and are called by a test of `module`.
bool counts(std::vector<std::string> callees, const std::string& module = "example.com/shop") {
  BuildSetup setup;
  setup.package = {.import_path = module, .folder = "/project", .module_folder = "/project"};
  CodeRoles roles(setup);
  roles.learn_root_from("/go/src/runtime/mgc.go");
  callees.insert(callees.end(), {module + "/inner.TestOne", "testing.tRunner"});
  std::vector<Role> stack;
  stack.reserve(callees.size());
  for (const std::string& function : callees) stack.push_back(roles.role_of(function, "/somewhere/file.go"));
  return is_the_tests_own(stack);
}

TEST(GoCodeRoles, LeavesOutWhatTheCollectorAllocatesOnTheTestsGoroutine) {
  EXPECT_TRUE(counts({"runtime.mallocgc"}));
  EXPECT_FALSE(counts({"runtime.acquireSudog", "runtime.gcStart", "runtime.mallocgc"}));
  EXPECT_FALSE(counts({"runtime.acquireSudog", "runtime.gcMarkDone", "runtime.gcAssistAlloc", "runtime.mallocgc"}));
}

TEST(GoCodeRoles, LeavesOutTheLibrariesOfTestifyOnlyUnderIt) {
  EXPECT_FALSE(counts({difflib, equal}));
  EXPECT_FALSE(counts({spew, equal}));
  EXPECT_TRUE(counts({spew}));
  EXPECT_TRUE(counts({"example.com/shop.Order.String", spew, equal}));
}

TEST(GoCodeRoles, CountsTestifyInItsOwnTests) { EXPECT_TRUE(counts({equal}, "github.com/stretchr/testify")); }

}  // namespace
}  // namespace heaplight::runners::go
