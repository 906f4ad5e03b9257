#include "runners/go/source/file_tests.h"

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <algorithm>
#include <random>

#include "runners/go/source/functions.h"
#include "runners/go/source/test_names.h"

namespace heaplight::runners::go {
namespace {

/// As "NAME@LINE", with spaces between.
std::string found_in(std::string_view text) {
  std::string found;
  for (const FoundTest& test : tests_in(text).tests) {
    found += fmt::format("{}{}@{}", found.empty() ? "" : " ", test.name, test.line);
  }
  return found;
}

TEST(GoSource, FindsTheFunctionsThatGoWouldRun) {
  EXPECT_EQ(found_in(R"(package main
func TestA(t *testing.T) {}
func Testify(t *testing.T) {}
func TestMain(m *testing.M) {}
func TestHelper(t *testing.T, n int) {}
func Test(*T) {}
func BenchmarkB(b *testing.B) {}
// func TestComment(t *testing.T) {}
var text = `
func TestText(t *testing.T) {}`
func ExampleRuns() {
	print('}') // Unordered output: }
}
func ExampleIdle() { print("// Output:") }
func main() {})"),
            "TestA@2 Test@6 BenchmarkB@7 ExampleRuns@11 main@15");
  EXPECT_EQ(found_in("package lib\nfunc main() {}"), "");
}

TEST(GoSource, SpellsLiteralSubtestsAsGoPrintsThem) {
  EXPECT_EQ(
      found_in(R"(func TestA(t *testing.T) {
	t.Run("a b\t\x00\u00e9\u200b", func(inner *testing.T) {
		inner.Run(`x\y`, nil)
	})
	t.Run("twice", f)
	t.Run("twice", f)
	t.Run("", f)
	t.Run(unknown(), func(t *testing.T) { t.Run("hidden", f) })
	server.Run("no test", f)
	check := func(t *testing.T) { t.Run("of any parent", f) }
})"),
      R"(TestA@1 TestA/a_b_\x00é\u200b@2 TestA/a_b_\x00é\u200b/x\y@3 TestA/twice@5 TestA/twice#01@6 TestA/#00@7)");
}

constexpr std::string_view tables = R"(func TestKeyed(t *testing.T) {
	tests := []struct{ in, name string }{
		{name: "one", in: "x"},
		{
			in: "y", name: "two",
		},
	}
	for _, tt := range tests {
		tt := tt
		t.Run(tt.name, func(t *testing.T) {})
	}
}
type row struct {
	a, b int
	name string `json:"name"`
}
var rows = []*row{
	{1, 2, "first"},
	&row{3, 4, prefix()},
}
func TestPositional(t *testing.T) {
	for i := range rows { t.Run(rows[i].name, f) }
}
func TestMap(t *testing.T) {
	for name, tc := range map[string]struct{ n int }{
		"a key": {1},
	} { t.Run(name, f(tc)) }
}
func BenchmarkSizes(b *testing.B) {
	for _, n := range []int{10, 1_000} { b.Run(fmt.Sprintf("n=%d", n), f) }
	for i := 5; i < 9; i++ { b.Run(fmt.Sprint(i), f) }
})";

TEST(GoSource, FindsTheEntriesOfTablesAtTheirOwnLines) {
  EXPECT_EQ(found_in(tables),
            "TestKeyed@1 TestKeyed/one@3 TestKeyed/two@4 TestPositional/first@18 TestPositional@21 TestMap@24 "
            "TestMap/a_key@26 BenchmarkSizes@29 BenchmarkSizes/n=10@30 BenchmarkSizes/n=1000@30");
  EXPECT_EQ(tests_in(tables).tests.at(2).end_line, 6);
}

TEST(GoSource, NumbersSeedsForAsLongAsTheyCanBeCounted) {
  EXPECT_EQ(found_in(R"(func FuzzA(f *testing.F) {
	f.Add("x")
	for _, seed := range []string{
		"y",
		"z",
	} { f.Add([]byte(seed)) }
	for _, seed := range load() { f.Add(seed) }
	f.Add("last")
})"),
            "FuzzA@1 FuzzA/seed#0@2 FuzzA/seed#1@4 FuzzA/seed#2@5");
}

TEST(GoSource, NamesTheMethodOfASuiteAfterItsRunnerOrElseItsType) {
  EXPECT_EQ(found_in(R"(func (s *Orders) TestAdds() {
	s.Run("one", func() {
		s.T().Run("deep", f)
	})
}
func (s *Orders) SetupTest() {}
func (s Elsewhere) TestB() {}
func (s *Orders) TestConnection() error { return nil }
func TestOrders(t *testing.T) {
	orders := &Orders{}
	suite.Run(t, orders)
})"),
            "TestOrders/TestAdds@1 TestOrders/TestAdds/one@2 TestOrders/TestAdds/one/deep@3 Elsewhere.TestB@7 "
            "TestOrders@9");
}

TEST(GoSource, ReadsTextAsItIsSavedOrTyped) {
  EXPECT_EQ(found_in("\xEF\xBB\xBFpackage main\r\n\r\nfunc main() {\r\n}\r\n"), "main@3");
  EXPECT_EQ(found_in("func TestA(t *testing.T) {\n\tif f(\"open {\n\nfunc TestB(t *testing.T) {}"), "TestA@1 TestB@4");
}

TEST(GoSource, KeepsItsLinesWithinAnyText) {
  std::mt19937 random(5);
  for (int round = 0; round < 3000; ++round) {
    std::string text(tables);
    for (int edit = 0; edit < 4; ++edit) {
      text.replace(random() % text.size(), random() % 12, text.substr(random() % text.size(), random() % 12));
    }
    for (const FoundTest& test : tests_in(text).tests) {
      ASSERT_TRUE(1 <= test.line && test.line <= test.end_line && test.end_line <= std::ranges::count(text, '\n') + 1)
          << text;
    }
  }
  EXPECT_EQ(found_in("func TestDeep(t *testing.T) {" + std::string(100'000, '(')), "TestDeep@1");
}

TEST(GoSource, OutlinesFunctions) {
  const std::string text = "package p // x\nfunc (l *List[T]) F(a, b int, c ...x.Y) struct{} {body}\nfunc asm()\n";
  const FileOutline outline = outline_of(text);
  EXPECT_EQ(text.substr(0, outline.package_end_offset), "package p");
  ASSERT_EQ(outline.functions.size(), 1);
  const Function& function = outline.functions.front();
  EXPECT_EQ(function.receiver, "List");
  EXPECT_EQ(text.substr(function.body_offset, 4), "body");
  EXPECT_THAT(function.parameters, testing::ElementsAre(testing::FieldsAre("a", "int"), testing::FieldsAre("b", "int"),
                                                        testing::FieldsAre("c", "...x.Y")));
}

TEST(GoSource, QuotesEachLevelOfAName) {
  EXPECT_EQ(exact_pattern(R"(TestA/a+b_(x|y)/\x00)"), R"(^TestA$/^a\+b_\(x\|y\)$/^\\x00$)");
}

}  // namespace
}  // namespace heaplight::runners::go
