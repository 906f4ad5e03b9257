#include "runners/go/recording/hooks.h"

#include <gtest/gtest.h>

namespace heaplight::runners::go {
namespace {

void check(const std::string& text, const std::string& expected, const std::string& import = R"("testing")") {
  const std::string start = "package p\nimport " + import + '\n';
  EXPECT_EQ(with_test_hooks(start + text), start + (expected.empty() ? text : expected));
}

TEST(GoHooks, KnowsPackageTestingByAnyName) {
  check("func TestA(x *tt.T) {}", "func TestA(x *tt.T) {heaplightEnterTest(x);}", R"(tt "testing")");
  check("func TestA(x *T) {\r\n}\r\n", "func TestA(x *T) {heaplightEnterTest(x);\r\n}\r\n", R"(. "testing")");
  check("func TestA(x *other.T) {}", "");
}

TEST(GoHooks, KeepsALoopsLabel) {
  check("func f(b *testing.B, n int) {\nouter:\nfor b.Loop() { continue outer }\n}",
        "func f(b *testing.B, n int) {\nheaplightEnterLoop(b);outer:\nfor b.Loop() { continue outer }"
        ";heaplightLeaveLoop(b)\n}");
}

TEST(GoHooks, WrapsADeferredCall) {
  check("func f(b *testing.B, n int) { defer b.StartTimer(); x.b.StopTimer() }",
        "func f(b *testing.B, n int) { defer heaplightStartTimer(b); x.b.StopTimer() }");
}

TEST(GoHooks, LeavesTypesCommentsAndStringsAlone) {
  check("var all = []func(b *testing.B){a, c}", "");
  check("var all = map[string]func(b *testing.B){\"a\": a}", "");
  check("func maker() func(b *testing.B) { return nil }", "");
  check("func f(b *testing.B, n int) { _ = \"b.ResetTimer()\" /* b.ResetTimer() */ }", "");
}

TEST(GoHooks, SurvivesAnyPrefixOfAFile) {
  const std::string text = "package p\nfunc BenchmarkA(b *testing.B) {\nl: for b.Loop() { b.StopTimer() }\n}\n";
  for (std::size_t size = 0; size < text.size(); ++size) {
    EXPECT_GE(with_test_hooks(text.substr(0, size)).size(), size);
  }
}

}  // namespace
}  // namespace heaplight::runners::go
